"""The six emotions, and the fixed point in which their probabilities are kept."""

EMOTIONS = ("joy", "anger", "sadness", "fear", "surprise", "neutral")

# Integers add up to the same sum in any order. Floats do not.
SCALE = 10_000

# The names in SMP2020-EWECT, NLPCC and OCEMOTION, and the usual Chinese ones.
_OTHER_NAMES = {
    "joy": "happy happiness like 喜悦 高兴 开心 快乐 喜好",
    "anger": "angry disgust 愤怒 生气 厌恶",
    "sadness": "sad 悲伤 伤心",
    "fear": "恐惧 害怕",
    "surprise": "惊讶 惊奇",
    "neutral": "none 中性 无情绪",
    "positive": "正面",
    "negative": "负面",
}
LABELS_BY_NAME = {
    name: label for label, names in _OTHER_NAMES.items() for name in (label, *names.split())
}

# The columns of an array with a row for each document. Each emotion's share follows them.
MOOD = ("spread", "scored", "labelled", "polarity")
