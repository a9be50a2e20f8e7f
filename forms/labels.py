"""What a cell's words say about its part in a form."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

Role = Literal["other", "yes_no", "id", "comment", "section", "answer", "question", "statement", ""]

# The first role with a word in the label wins: "Question ID" is an id, and "Reviewer's notes" are not ours.
# A word is written without accents, and with _ for a space. With a * it is also the beginning of a word.
_WORDS: dict[Role, str] = {
    "other": """analyst* reviewer* assessor* auditor* evaluator* internal expected example* sample preferred
        previous prior guidance instruction* hint* score* scoring weight* points owner* assigned options
        format type hinweis* prufer* beispiel* exemple* ejemplo* consigne*""",
    "id": "id ids no nr num number ref reference code nummer numero n # 编号 序号 編號 番号 번호 номер",
    "comment": """comment* note notes remark* explanation* explain detail* additional justification* rationale
        implementation_description kommentar* bemerkung* anmerkung* erlauterung* begrundung* remarque*
        precision* comentario* observa* osservazion* opmerking* toelichting uwagi komentarz*
        备注 備註 说明 備考 コメント 비고 комментар* примечан*""",
    "section": """section* categor* domain* topic* area theme* subject group chapter kategori* bereich*
        abschnitt* thema rubrique* seccion* tema secao sezione onderwerp
        类别 分类 分類 カテゴリ 분류 раздел* категори*""",
    "answer": """answer* response* reply compliant comply antwort* reponse* respuesta* resposta* rispost*
        antwoord* svar odpowied* odpoved* vastaus 回答 答案 答复 回复 답변 응답 ответ*""",
    "question": """question questions query frage fragen fragestellung pregunta* pergunta* questao domanda
        domande vraag vragen fraga spørsmal spørgsmal pytani* otazka kysymys
        问题 問題 質問 設問 질문 вопрос*""",
    "statement": """requirement* control controls statement* criteri* description item anforderung* exigence*
        requisit* eis 要求 要件 требовани*""",
}
_YES = "yes|y|ja|oui|si|sim|tak|да|是|はい"
_NO = "no|n|nein|nee|nej|non|nao|nie|нет|否|いいえ"
_NEITHER = "n/?a|n.a.|not applicable|partial(ly)?|unknown|不适用"
_YES_NO = re.compile(rf"(?<!\w)({_YES}) ?(/|-|,|or) ?({_NO})(?!\w)")
_VERDICT = re.compile(f"{_YES}|{_NO}|{_NEITHER}")
_WIDE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_ASKS = re.compile(r"[?？؟](?![\w=])|[?？](?=[^\x00-\x7f])")
_REQUEST = re.compile(
    r"([\w.()-]*[\d.)] )?(please|describe|provide|list|explain|specify|confirm|attach|select)\b"
)
_ID = re.compile(r"(?=.*\d)\S{1,20}( \S{1,6})?|\(?([a-zA-Z]|[ivxIVX]+)[.)]?")


def _pattern(word: str) -> str:
    stem = re.escape(folded(word.rstrip("*")))
    return stem if _WIDE.match(word) else rf"(?<!\w){stem}" + ("" if word.endswith("*") else r"(?!\w)")


def folded(text: str) -> str:
    """Without letter case, accents, underscores or extra spaces."""
    letters = (
        each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each)
    )
    return " ".join("".join(letters).replace("_", " ").split())


_ROLES: dict[Role, re.Pattern[str]] = {
    role: re.compile("|".join(map(_pattern, words.split()))) for role, words in _WORDS.items()
}


@lru_cache(maxsize=4096)
def role_of(label: str) -> Role:
    """The part that a column with this header plays, if its words tell."""
    first = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label.strip().partition("\n")[0][:200])
    name = folded(re.sub(r"(?<=.)[(（].*", "", first))
    if word_count(name) > 7 or (asks(name) and word_count(name) > 3):
        return ""
    rest = _YES_NO.sub(" ", name)
    fitting: list[Role] = [role for role, words in _ROLES.items() if words.search(rest)]
    role: Role = fitting[0] if fitting else ""
    if role == "comment" and re.match(r"(answer|response)s? ?(/|and|&|with)", rest):
        return "answer"
    if role == "id" and "comment" in fitting:  # "If no, explain"
        return "comment"
    return "yes_no" if role in ("", "answer") and _YES_NO.search(folded(label[:200])) else role


def word_count(text: str) -> int:
    return len(text.split()) + len(_WIDE.findall(text)) // 2


def asks(text: str) -> bool:
    return bool(_ASKS.search(text))


def is_request(text: str) -> bool:
    """A question, or words such as "Describe your backups"."""
    return asks(text) or (word_count(text) > 2 and bool(_REQUEST.match(text.casefold().lstrip())))


def is_id(text: str) -> bool:
    return bool(_ID.fullmatch(text.strip()))


def is_verdict(text: str) -> bool:
    return len(text) < 20 and bool(_VERDICT.fullmatch(folded(text)))


def is_yes(text: str) -> bool:
    return bool(re.fullmatch(_YES, folded(text)))
