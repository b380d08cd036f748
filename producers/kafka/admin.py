"""Creates and deletes topics, and reads how far consumer groups have come."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from confluent_kafka import (
    Consumer,
    ConsumerGroupState,
    KafkaError,
    KafkaException,
    TopicCollection,
    TopicPartition,
)
from confluent_kafka.admin import (  # type: ignore[attr-defined]
    AdminClient,
    AlterConfigOpType,
    ConfigEntry,
    ConfigResource,
    OffsetSpec,
    ResourceType,
    TopicMetadata,
)
from confluent_kafka.cimpl import NewTopic

from producers.kafka.clients import client_config, run_callbacks
from producers.kafka.replicas import MIN_IN_SYNC, USUAL_REPLICAS, Replication, majority, shortfalls
from schemas.errors import ServiceAwayError, ServiceError
from schemas.messages.lag import Lag
from schemas.messages.topics import Subscription, Topic
from schemas.settings.project import KafkaSettings

Offsets = dict[int, int]  # by partition

TIMEOUT_SECONDS = 5
_REPLICAS = range(USUAL_REPLICAS, 0, -1)  # as many as fit. Kafka's own default is 1.
_DESERTED = (ConsumerGroupState.EMPTY, ConsumerGroupState.DEAD)
_REFUSALS = {
    KafkaError._AUTHENTICATION,
    KafkaError._SSL,
    KafkaError.CLUSTER_AUTHORIZATION_FAILED,
    KafkaError.GROUP_AUTHORIZATION_FAILED,
    KafkaError.INVALID_CONFIG,
    KafkaError.INVALID_REPLICATION_FACTOR,
    KafkaError.POLICY_VIOLATION,
    KafkaError.TOPIC_AUTHORIZATION_FAILED,
}
# A broker that dies during a login is reported as a failed login, with a cause that begins so.
_OWN_FAILURE = "Local: "
# librdkafka's messages name its own settings, if any.
_ADVICE = {
    KafkaError._AUTHENTICATION: ". Check kafka.username, its password and kafka.sasl_mechanism.",
    KafkaError._SSL: ". Check kafka.ca_file, kafka.security_protocol and the broker's name.",
}


class KafkaAdmin:
    """Every call raises `ServiceAwayError` when worth repeating, and `ServiceError` when not."""

    def __init__(self, kafka: KafkaSettings) -> None:
        self._kafka = kafka
        self._refusals: list[KafkaError] = []
        config = client_config(kafka)
        config["error_cb"] = self._refusals.append
        self._client = AdminClient(config)
        self._onlookers: dict[str, Consumer] = {}

    def create_missing(self, topics: Iterable[Topic]) -> None:
        with self._explained():
            present = self._client.list_topics(timeout=TIMEOUT_SECONDS).topics
            missing = [topic for topic in topics if topic.name not in present]
            # Only the controller knows how many brokers there are: metadata omits an absent one.
            *hopes, least = [self._kafka.replication] if self._kafka.replication else _REPLICAS
            for replicas in hopes:
                with _ignoring(KafkaError.INVALID_REPLICATION_FACTOR):
                    self._create(missing, replicas)
                    return
            self._create(missing, least)

    def exists(self, topic: Topic) -> bool:
        with self._explained():
            return topic.name in self._client.list_topics(timeout=TIMEOUT_SECONDS).topics

    def _create(self, topics: list[Topic], replicas: int) -> None:
        if not topics:
            return
        in_sync = {MIN_IN_SYNC: str(majority(replicas))} if majority(replicas) > 1 else {}
        new = [NewTopic(t.name, t.partitions, replicas, config=t.config | in_sync) for t in topics]
        creations = self._client.create_topics(new, request_timeout=4 * TIMEOUT_SECONDS)
        for creation in creations.values():
            with _ignoring(KafkaError.TOPIC_ALREADY_EXISTS):
                creation.result()

    def require_majority(self, topics: Iterable[Topic]) -> None:
        """For topics that were made before their replicas were. Only an operator can add those."""
        for topic, found in self._replication(topics)[1].items():
            if found.in_sync < majority(found.replicas):
                self.configure(topic, {MIN_IN_SYNC: str(majority(found.replicas))})

    def replica_warnings(self, topics: Iterable[Topic]) -> list[str]:
        brokers, found = self._replication(topics)
        wanted = self._kafka.replication or min(brokers, USUAL_REPLICAS)
        return list(shortfalls({topic.name: one for topic, one in found.items()}, wanted))

    def _replication(self, topics: Iterable[Topic]) -> tuple[int, dict[Topic, Replication]]:
        """Returns the number of brokers that are up, and the state of those topics that exist."""
        with self._explained():
            cluster = self._client.list_topics(timeout=TIMEOUT_SECONDS)
        found = {}
        for topic in topics:
            if (known := cluster.topics.get(topic.name)) and known.partitions:
                replicas = _fewest_replicas(known)
                in_sync = int(self.settings_of(topic)[MIN_IN_SYNC]) if replicas > 1 else 1
                found[topic] = Replication(replicas, in_sync)
        return len(cluster.brokers), found

    def set_retention(self, topic: Topic) -> None:
        """Brings a topic that exists into line with the catalogue."""
        if self.settings_of(topic)["retention.ms"] != str(topic.retention_ms):
            self.configure(topic, topic.retention)

    def settings_of(self, topic: Topic) -> dict[str, str]:
        with self._explained():
            (answer,) = self._client.describe_configs(
                [ConfigResource(ResourceType.TOPIC, topic.name)], request_timeout=TIMEOUT_SECONDS
            ).values()
            return {name: entry.value for name, entry in answer.result().items()}

    def configure(self, topic: Topic, settings: Mapping[str, str]) -> None:
        entries = [
            ConfigEntry(name, value, incremental_operation=AlterConfigOpType.SET)
            for name, value in settings.items()
        ]
        change = ConfigResource(ResourceType.TOPIC, topic.name, incremental_configs=entries)
        with self._explained():
            (answer,) = self._client.incremental_alter_configs(
                [change], request_timeout=TIMEOUT_SECONDS
            ).values()
            answer.result()

    def delete_before(self, topic: Topic, offsets: Offsets) -> None:
        places = [TopicPartition(topic.name, *place) for place in offsets.items()]
        with self._explained():
            deletions = self._client.delete_records(places, request_timeout=4 * TIMEOUT_SECONDS)
            for deletion in deletions.values():
                deletion.result()

    def pass_over(self, subscription: Subscription, offsets: Offsets) -> bool:
        """Moves a deserted group on to these offsets. False if members have yet to get there."""
        committed = self.committed(subscription)
        places = [
            TopicPartition(subscription.topic.name, number, offset)
            for number, offset in offsets.items()
            if committed[number] < offset
        ]
        if places:
            if self.has_members(subscription):
                return False
            with self._explained():
                self._onlooker(subscription.group).commit(offsets=places, asynchronous=False)
        return True

    def identity(self, topic: Topic) -> str:
        """Returns the topic's id, which changes if the topic is deleted and made again."""
        with self._explained():
            (answer,) = self._client.describe_topics(
                TopicCollection([topic.name]), request_timeout=TIMEOUT_SECONDS
            ).values()
            return str(answer.result().topic_id)

    def delete(self, topics: Iterable[Topic], groups: Iterable[str]) -> None:
        """A group that still has members is left to expire."""
        with self._explained():
            for deletion in self._client.delete_consumer_groups(
                list(groups), request_timeout=TIMEOUT_SECONDS
            ).values():
                with _ignoring(KafkaError.GROUP_ID_NOT_FOUND, KafkaError.NON_EMPTY_GROUP):
                    deletion.result()
            for deletion in self._client.delete_topics(
                [topic.name for topic in topics], request_timeout=4 * TIMEOUT_SECONDS
            ).values():
                with _ignoring(KafkaError.UNKNOWN_TOPIC_OR_PART):
                    deletion.result()

    def partition_count(self, topic: Topic) -> int:
        """The broker's count, which an operator may have raised since the topic was made."""
        with self._explained():
            found = self._client.list_topics(topic.name, timeout=TIMEOUT_SECONDS).topics[topic.name]
            if found.error:
                raise KafkaException(found.error)
            return len(found.partitions)

    def starts(self, topic: Topic) -> Offsets:
        return self._offsets(topic, OffsetSpec.earliest())  # type: ignore[no-untyped-call]

    def ends(self, topic: Topic) -> Offsets:
        return self._offsets(topic, OffsetSpec.latest())  # type: ignore[no-untyped-call]

    def committed(self, subscription: Subscription) -> Offsets:
        """Where the group would resume: its commits, or else the start of the log."""
        starts = self.starts(subscription.topic)
        own = self._commits(subscription, starts)
        return {number: max(own.get(number, 0), start) for number, start in starts.items()}

    def lag(self, subscription: Subscription) -> Lag:
        ends = self.ends(subscription.topic)
        commits = self._commits(subscription, ends)
        if all(commits.get(number, 0) >= end for number, end in ends.items()):
            return Lag(ends, ends)  # as in an idle system, which is spared two more requests
        starts = self.starts(subscription.topic)
        return Lag({n: max(commits.get(n, 0), start) for n, start in starts.items()}, ends)

    def own_commits(self, subscription: Subscription) -> Offsets:
        """What the group has itself committed, even where the log now starts later."""
        return self._commits(subscription, range(self.partition_count(subscription.topic)))

    def _commits(self, subscription: Subscription, numbers: Iterable[int]) -> Offsets:
        """Leaves out the partitions that have none."""
        partitions = [TopicPartition(subscription.topic.name, number) for number in numbers]
        with self._explained():
            onlooker = self._onlooker(subscription.group)
            run_callbacks(onlooker)  # or its news of lost connections would pile up
            found = onlooker.committed(partitions, TIMEOUT_SECONDS)
            for error in (one.error for one in found if one.error):
                raise KafkaException(error)
            return {one.partition: one.offset for one in found if one.offset >= 0}

    def has_members(self, subscription: Subscription) -> bool:
        return subscription.group in self.groups_with_members()

    def groups_with_members(self) -> set[str]:
        with self._explained():
            groups = self._client.list_consumer_groups(request_timeout=TIMEOUT_SECONDS).result()
            for error in groups.errors:
                raise KafkaException(error)
            return {group.group_id for group in groups.valid if group.state not in _DESERTED}

    def _onlooker(self, group: str) -> Consumer:
        """Returns a consumer that reads a group's offsets and never joins it.

        The admin client's own questions to a group's coordinator abort the process, on an
        assertion in librdkafka, if the broker goes away at the wrong moment.
        """
        if group not in self._onlookers:
            config = client_config(self._kafka) | {"group.id": group, "enable.auto.commit": False}
            self._onlookers[group] = Consumer(config)
        return self._onlookers[group]

    def _offsets(self, topic: Topic, spec: OffsetSpec) -> Offsets:
        numbers = range(self.partition_count(topic))
        with self._explained():
            answers = self._client.list_offsets(
                {TopicPartition(topic.name, number): spec for number in numbers},
                request_timeout=TIMEOUT_SECONDS,
            )
            return {key.partition: answer.result().offset for key, answer in answers.items()}

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except KafkaException as error:
            # A wrong password looks like a timeout here. Only the error callback has the cause.
            run_callbacks(self._client)
            causes = [error.args[0], *self._refusals]
            self._refusals.clear()
            where = f"Kafka at {self._kafka.servers}"
            for cause in causes:
                if cause.code() in _REFUSALS and _OWN_FAILURE not in cause.str():
                    advice = _ADVICE.get(cause.code(), "")
                    raise ServiceError(f"{where} refuses us: {cause.str()}{advice}") from error
            raise ServiceAwayError(
                "Kafka", f"{where} does not answer: {causes[0].str()}"
            ) from error


def _fewest_replicas(topic: TopicMetadata) -> int:
    return min(len(partition.replicas) for partition in topic.partitions.values())


@contextmanager
def _ignoring(*codes: int) -> Iterator[None]:
    try:
        yield
    except KafkaException as error:
        if error.args[0].code() not in codes:
            raise
