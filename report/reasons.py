"""The reasons that code gives for a fault, in French and Chinese.

They are stored in English, since a model reads them too, and are reworded only when they are shown.
"""

import re

# English, then French and Chinese. The first that fits is used, and each {} is carried over as it is.
REASONS = {
    "The cited text does not have {}; it has {}.": (
        "Le texte cité ne contient pas {}, mais {}.",
        "引文中没有 {}，而是 {}。",
    ),
    "The cited text does not have {}.": ("Le texte cité ne contient pas {}.", "引文中没有 {}。"),
    "The cited text does not say {}.": ("Le texte cité ne dit pas {}.", "引文中没有{}这句话。"),
    "The cited text has {} struck out.": ("Dans le texte cité, {} est barré.", "引文中的{}已被划掉。"),
    "The cited text says the opposite: {}": (
        "Le texte cité dit le contraire\u00a0: {}",
        "引文的意思正相反：{}",
    ),
    "The evidence does not have the address {}": (
        "Les sources ne contiennent pas l’adresse {}",
        "证据中没有这个网址：{}",
    ),
    "It is given as {}, but cites no source.": ("Aucune source n’est citée.", "没有引用任何来源。"),
    "It is in {}, not in {}.": (
        "Ce n’est pas écrit dans la langue de la réponse.",
        "没有使用回答所用的语言。",
    ),
    "Its value is the year {}, which neither its reason nor the cited text gives.": (
        "Ni sa justification ni le texte cité ne donnent l’année {}.",
        "其理由和引文都没有给出 {} 年。",
    ),
    "Its value is {}, which neither its reason nor the cited text gives.": (
        "Ni sa justification ni le texte cité ne donnent la valeur {}.",
        "其理由和引文都没有给出 {} 这个值。",
    ),
    "{} is not of the column's form ({}).": (
        "{} n’a pas la forme que demande la colonne.",
        "{}不符合该列的格式。",
    ),
    "The text that it cited in {} is changed.": (
        "Le texte cité dans {} a changé.",
        "{} 中被引用的文字已更改。",
    ),
    "The text that it cited in {} is gone.": (
        "Le texte cité dans {} a disparu.",
        "{} 中被引用的文字已不存在。",
    ),
    "It cites evidence that was never shown.": (
        "La source citée n’a jamais été montrée.",
        "引用了从未提供过的证据。",
    ),
    "It cites more text than the model can read at once; cite less.": (
        "Le texte cité est trop long pour que le modèle le lise d’un coup.",
        "引文太长，模型无法一次读完。",
    ),
    "It rests on a claim that failed review.": (
        "Cela repose sur une affirmation refusée à la relecture.",
        "它依据的结论未通过审查。",
    ),
    "Revision found nothing that it could stand by.": (
        "La révision n’a rien trouvé de défendable.",
        "修订后没有找到站得住的说法。",
    ),
    "The reviewer gave no reason.": ("Le relecteur n’a donné aucun motif.", "审查者没有给出理由。"),
    "the run stopped before it": ("l’exécution s’est arrêtée avant", "运行在处理它之前已停止"),
}
_PLACES = {"fr": 0, "zh": 1}


def reworded(reason: str, code: str) -> str:
    """As it is, if no rule gave it: the reviewer is asked for the answer's language itself."""
    for english, others in REASONS.items() if code in _PLACES else ():
        if found := re.fullmatch("(.+?)".join(map(re.escape, english.split("{}"))), reason):
            return others[_PLACES[code]].format(*found.groups())
    return reason
