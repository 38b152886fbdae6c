"""English words that say nothing of a text's subject."""

from functools import cache

_BY_KIND = (
    "a an the this that these those each every either neither some any all both no none such other others",
    "another same own much many more most few less least several enough",
    "i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself",
    "she her hers herself it its itself they them their theirs themselves",
    "someone something anyone anything everyone everything nobody nothing",
    "who whom whose which what when where why how whether whoever whatever whichever whenever wherever",
    "am is are was were be been being have has had having do does did doing done become becomes became",
    "can cannot could may might must shall should will would get gets got seem seems seemed",
    "isn aren wasn weren hasn haven hadn don doesn didn couldn shouldn wouldn ll re ve",
    "about above across after against along among amongst around as at before behind below beside besides",
    "between beyond by despite down during except for from in into of off on onto out over per since than",
    "through throughout to toward towards under until up upon versus via vs with within without",
    "and but or nor so yet if unless because although though while whereas whereby once",
    "not also again almost already always else even ever never here there then now just only often perhaps",
    "quite rather sometimes still too very well however therefore thus hence moreover furthermore",
    "nevertheless otherwise instead indeed further together eg ie etc",
    "thereby therein wherein thereafter afterwards meanwhile namely mostly former latter due",
    "made make makes found show put take give go see keep",
    "one two three four five six seven eight nine ten eleven twelve twenty hundred first third last next",
)
STOP_WORDS = frozenset(word for line in _BY_KIND for word in line.split())


@cache
def usual_in_research() -> frozenset[str]:
    """scikit-learn's list, for the papers' methods. It is slow to import, and has "back" and "computer"."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset(ENGLISH_STOP_WORDS)
