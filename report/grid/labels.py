"""The fixed strings that only a table needs, in English, French and Chinese."""

from ...state import Record
from ..labels import labels


class GridLabels(Record):
    """The defaults are the English ones. A pair is the singular and the plural."""

    thousands: str = ","
    decimal: str = "."
    yes: str = "Yes"
    no: str = "No"
    unread: str = "not read"
    waiting: str = "not read yet"
    partial: str = "answered in part"
    kept: str = "already answered"
    corrected: str = "corrected by a person"
    was: str = "it was {value}"
    left_open: str = "left open"
    meanings: dict[str, str] = {
        "silent": "Nothing on this was found in the document. That is not the same as a no.",
        "unread": "Nothing is known of this cell, since its row was not read.",
        "waiting": "The run has not reached this cell.",
        "partial": "A part of the question is left for a person.",
        "kept": "The questionnaire had this answer already. It was not checked.",
        "accepted": "A person vouches for this cell, whatever its review found.",
        "corrected": "A person gave this value. No citation backs it, and nothing checked it.",
    }
    rows: dict[str, tuple[str, str]] = {
        "documents": ("{count} document", "{count} documents"),
        "questions": ("{count} question", "{count} questions"),
    }
    coverage: str = "{done} of {rows}"
    cells: str = "Cells"
    tally: str = "{count} {what}"
    matches: str = "matches the question"
    matching: str = "{mark} marks the rows that the question picks out ({count})."
    first_rows: str = "These are the first {count} of {total} rows."
    first_columns: str = "These are the first {count} of {total} columns."
    get_all: str = "For every cell with its evidence: {command}"
    to_check: str = "To check"
    answered: str = "{count} answered"
    range: str = "{least} to {most}"
    # The approval
    columns: str = "Columns"
    types: dict[str, str] = {
        "text": "text",
        "yes_no": "yes/no",
        "number": "number",
        "money": "money",
        "date": "date",
        "choice": "choice",
        "list": "list",
    }
    unreadable: str = "Cannot be read, in whole or in part"
    to_do: str = "To do: {rows}"
    estimate: str = "about {tokens} tokens"
    calls: tuple[str, str] = ("{count} model call", "{count} model calls")
    money: str = "a cost of about {money}"
    grants: str = "Approving raises the budget to {tokens} tokens and {calls}."
    # Headers and sheets
    document: str = "Document"
    id: str = "Id"
    question: str = "Question"
    currency: str = "{column} (currency)"
    notes: str = "Notes"
    table: str = "Table"
    summary: str = "Summary"
    evidence_columns: tuple[str, ...] = (
        "Row",
        "Column",
        "Value",
        "Claim",
        "Support",
        "Review",
        "Quote",
        "Source",
    )
    # The page
    search: str = "Search the table"
    filter: str = "Filter"
    everything: str = "All"
    any_doubt: str = "Any doubt"
    shown: str = "{count} of {total} rows shown"
    how_to_choose: str = "Choose a cell to see its evidence. The arrow keys move between cells."
    needs_script: str = "Sorting, filters and quotes need JavaScript."
    # Working through it
    actions: dict[str, str] = {"accept": "Accept", "correct": "Correct", "again": "Ask again", "undo": "Undo"}
    value: str = "Value (empty if the document is silent)"
    note: str = "Note (optional)"
    hint: str = "Hint (optional)"
    save: str = "Save"
    cancel: str = "Cancel"


FRENCH = GridLabels(
    thousands="\u202f",
    decimal=",",
    yes="Oui",
    no="Non",
    unread="non lu",
    waiting="pas encore lu",
    partial="réponse partielle",
    kept="réponse existante",
    corrected="corrigé par une personne",
    was="c’était {value}",
    left_open="reste ouvert",
    meanings={
        "silent": "Rien n’a été trouvé à ce sujet dans le document. Cela ne veut pas dire non.",
        "unread": "On ne sait rien de cette cellule, car sa ligne n’a pas été lue.",
        "waiting": "L’exécution n’a pas atteint cette cellule.",
        "partial": "Une partie de la question est laissée à une personne.",
        "kept": "Le questionnaire avait déjà cette réponse. Elle n’a pas été vérifiée.",
        "accepted": "Une personne se porte garante de cette cellule, quoi qu’ait trouvé la relecture.",
        "corrected": "Une personne a donné cette valeur. Elle n’est ni citée ni vérifiée.",
    },
    rows={
        "documents": ("{count} document", "{count} documents"),
        "questions": ("{count} question", "{count} questions"),
    },
    coverage="{done} sur {rows}",
    cells="Cellules",
    tally="{what} ({count})",
    matches="répond à la question",
    matching="{mark} signale les lignes que la question désigne ({count}).",
    first_rows="Voici les {count} premières lignes sur {total}.",
    first_columns="Voici les {count} premières colonnes sur {total}.",
    get_all="Pour toutes les cellules et leurs sources\u00a0: {command}",
    to_check="À vérifier",
    answered="{count} avec réponse",
    range="de {least} à {most}",
    columns="Colonnes",
    types={
        "text": "texte",
        "yes_no": "oui/non",
        "number": "nombre",
        "money": "montant",
        "date": "date",
        "choice": "choix",
        "list": "liste",
    },
    unreadable="Illisibles, en tout ou en partie",
    to_do="À traiter\u00a0: {rows}",
    estimate="environ {tokens} jetons",
    calls=("{count} appel au modèle", "{count} appels au modèle"),
    money="un coût d’environ {money}",
    grants="Approuver porte le budget à {tokens} jetons et {calls}.",
    document="Document",
    id="N°",
    question="Question",
    currency="{column} (devise)",
    notes="Remarques",
    table="Tableau",
    summary="Synthèse",
    evidence_columns=("Ligne", "Colonne", "Valeur", "Affirmation", "Appui", "Relecture", "Extrait", "Source"),
    search="Rechercher dans le tableau",
    filter="Filtrer",
    everything="Tout",
    any_doubt="Tous les doutes",
    shown="Lignes affichées\u00a0: {count} sur {total}",
    how_to_choose="Choisissez une cellule pour voir ses sources. Les flèches passent de l’une à l’autre.",
    needs_script="Le tri, les filtres et les extraits demandent JavaScript.",
    actions={"accept": "Accepter", "correct": "Corriger", "again": "Redemander", "undo": "Rétablir"},
    value="Valeur (vide si le document ne dit rien)",
    note="Remarque (facultative)",
    hint="Indication (facultative)",
    save="Enregistrer",
    cancel="Annuler",
)

CHINESE = GridLabels(
    yes="是",
    no="否",
    unread="未读取",
    waiting="尚未读取",
    partial="部分作答",
    kept="已有答案",
    corrected="已由人工更正",
    was="原为 {value}",
    left_open="待补充",
    meanings={
        "silent": "在该文档中没有找到相关内容。这不等于“否”。",
        "unread": "这一行没有读取，因此该单元格的情况未知。",
        "waiting": "运行尚未处理到该单元格。",
        "partial": "问题的一部分留待人工作答。",
        "kept": "问卷中原有这个答案，未经核对。",
        "accepted": "无论审查结果如何，已有人为该单元格作保。",
        "corrected": "该值由人工给出，没有引用支持，也未经核对。",
    },
    rows={
        "documents": ("{count} 份文档", "{count} 份文档"),
        "questions": ("{count} 个问题", "{count} 个问题"),
    },
    coverage="已完成 {done} / {rows}",
    cells="单元格",
    tally="{what} {count} 项",
    matches="符合问题的条件",
    matching="{mark} 标出符合问题条件的行（{count} 行）。",
    first_rows="共 {total} 行，这里是前 {count} 行。",
    first_columns="共 {total} 列，这里是前 {count} 列。",
    get_all="查看全部单元格及其证据：{command}",
    to_check="需要核对",
    answered="{count} 项有答案",
    range="{least} 至 {most}",
    columns="列",
    types={
        "text": "文本",
        "yes_no": "是/否",
        "number": "数字",
        "money": "金额",
        "date": "日期",
        "choice": "单选",
        "list": "列表",
    },
    unreadable="全部或部分无法读取",
    to_do="待处理：{rows}",
    estimate="约 {tokens} 个 token",
    calls=("{count} 次模型调用", "{count} 次模型调用"),
    money="费用约 {money}",
    grants="批准后，预算将提高到 {tokens} 个 token 和 {calls}。",
    document="文档",
    id="编号",
    question="问题",
    currency="{column}（币种）",
    notes="备注",
    table="表格",
    summary="概要",
    evidence_columns=("行", "列", "值", "结论", "依据", "审查", "引文", "来源"),
    search="搜索表格",
    filter="筛选",
    everything="全部",
    any_doubt="所有存疑项",
    shown="共 {total} 行，显示 {count} 行",
    how_to_choose="选择一个单元格即可查看证据。用方向键切换。",
    needs_script="排序、筛选和引文需要 JavaScript。",
    actions={"accept": "确认", "correct": "更正", "again": "重新提问", "undo": "撤销"},
    value="值（文档没有说明则留空）",
    note="备注（可选）",
    hint="提示（可选）",
    save="保存",
    cancel="取消",
)
_BY_CODE = {"en": GridLabels(), "fr": FRENCH, "zh": CHINESE}


def grid_labels(language: str | None) -> GridLabels:
    return _BY_CODE.get(labels(language).code, _BY_CODE["en"])
