"""What the enrich agent tells the window agents."""

from schemas.messages.codec import Decoder, Message


class Notice(Message, frozen=True, kw_only=True, tag="notice/1"):
    """Documents changed in these 5-minute buckets, given by their starts."""

    watch: str
    buckets: list[int]
    urgent: bool = False  # somebody is waiting, so the agent gathers no more notices


decode_notice = Decoder[Notice](Notice)
