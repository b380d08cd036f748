"""What the home screen needs beside the public queries `today` and `status`."""

from moodtide.queries.attention import Attention, read_attention
from moodtide.web.workbench import Form, Workbench, reads
from schemas.settings.alerts import Language


class InLanguage(Form, frozen=True):
    language: Language = "zh"


@reads
def events(workbench: Workbench, form: InLanguage) -> Attention:
    return read_attention(workbench.results(), form.language)
