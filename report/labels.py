"""Every fixed string of an answer, in English, French and Chinese."""

import re

from .. import defaults
from ..state import Record
from .labels_in_part import IN_PART


class Labels(Record):
    """The defaults are the English ones."""

    code: str = "en"
    colon: str = ": "
    comma: str = ", "
    semicolon: str = "; "
    stop: str = "."
    brackets: str = "()"
    quoted: str = "“{text}”"
    before_sources: dict[str, str] = {
        "inferred": "inferred from ",
        "conflicting": "conflicting: ",
        "not_found": "see ",
    }
    support: dict[str, str] = {
        "stated": "stated",
        "inferred": "inferred",
        "conflicting": "conflicting",
        "not_found": "not found",
        "quoted": "quoted",
    }
    support_meaning: dict[str, str] = {
        "stated": "The sources say this.",
        "inferred": "The sources do not say this outright; it is drawn from them.",
        "conflicting": "The sources disagree.",
        "not_found": "None of the documents that were searched says this.",
        "quoted": "A passage, word for word.",
    }
    review: dict[str, str] = {
        "passed": "passed review",
        "rules_only": "not reviewed",
        "failed": "failed review",
    }
    review_meaning: dict[str, str] = {
        "passed": "A model judged that the evidence supports this claim.",
        "rules_only": "Only rules checked this claim. No model judged whether the evidence supports it.",
        "failed": "Do not rely on this claim.",
    }
    status: dict[str, str] = {
        "paused": "Waiting for approval",
        "rejected": "The plan was rejected",
        "partial": "Partial answer",
        "failed": "The run failed",
        "running": "Still running",
        "interrupted": "The run was interrupted",
    }
    todo_status: dict[str, str] = {
        "pending": "pending",
        "in_progress": "in progress",
        "completed": "completed",
        "failed": "failed",
        "dropped": "dropped",
    }
    event: dict[str, str] = {
        "plan": "Plan",
        "decision": "Decision",
        "change": "Plan changed",
        "search": "Search",
        "tool": "Tool",
        "finding": "Finding",
        "issue": "Review",
        "revision": "Revised",
        "notice": "Note",
    }
    # The answer
    nothing_found: str = "The documents do not say."
    silent: str = "The document does not say."
    for_a_person: str = "For a person"
    by_a_person: str = "A person wrote this."
    accepted_by_a_person: str = "accepted by a person"
    changed_since: str = "The document has changed since."
    drafted: str = "Draft"
    left_open: str = "Left open, for a person"
    read_from: str = "read passages of {count:,} of {total:,} files"
    nothing_close: str = "Nothing close found."
    missing_cell: str = "Not answered."
    no_claims: str = "There are no claims to show."
    draft: str = "Draft, not yet checked"
    not_answered: str = "Not answered"
    searched: str = "searched {files}"
    searched_for: str = "searched {files} for {queries}"
    files: tuple[str, ...] = ("the documents", "1 file", "{count:,} files")  # unknown, one, several
    unread: str = "could not read {files}"
    page: str = "p. {page}"
    sheet_of_paper: str = "PDF p. {page}"
    slide: str = "slide {slide}"
    columns: str = "columns {start}-{end}"
    no_passage: str = "no passage has all of “{query}”"
    no_line: str = "no line matches “{query}”"
    tool_error: str = "error"
    sources: str = "Sources"
    # The text around the answer
    plan: str = "Plan"
    todos_left: str = "Not done"
    after: str = "after {todos}"
    action_waits: str = "Action {id} would call {tool} with"
    outcome_unknown: str = (
        "This call was started and never returned: its outcome is unknown. Approving runs it again."
    )
    pointers_checked: str = "citations checked by code"
    judged: str = "{count} of {total} claims judged supported by a model"
    all_judged: str = "claims reviewed by a model"
    not_judged: str = "no model judged the claims"
    failures: str = "{count} failed review"
    gaps: str = "{count} not answered"
    quote_mode: str = "These are the closest passages, word for word: no model read them."
    no_model: str = "No model read the documents."
    get_a_model: str = "For a written answer, set OPENAI_API_KEY, or pass --base-url with --model."
    skipped: str = "Files not read"
    more: str = "and {count} more"
    # The history and the HTML report
    history: str = "History"
    before: str = "Before"
    now: str = "After"
    answer: str = "Answer"
    citation_check: str = "Citation check"
    evidence: str = "Evidence"
    no_evidence: str = "This claim cites nothing."
    rests_on: str = "It rests on these claims"
    pointer_verified: str = "Code verified that the file holds this text at these lines."
    stored_quote: str = (
        "The file has changed or cannot be read. This is the stored quote, without its context."
    )
    ocr: str = "This text was read from a picture, so a digit or a letter may be wrong."
    no_lines: str = "These lines could not be read."
    how_to_choose: str = "Choose a claim to see its evidence. ↑ ↓ move between claims, ← → between citations."
    close: str = "Close"
    no_picture: str = "The page itself cannot be shown, so this is the text that was read from it."
    no_room: str = "This is the page's text, since a report holds at most {megabytes} MB of pictures."
    one_of: str = "{count} of {total}"
    previous: str = "Previous citation"
    next: str = "Next citation"
    raw: str = "Raw lines"
    copy_code: str = "Copy"
    copied: str = "Copied"
    earlier: str = "Earlier in this thread"
    findings: str = "Review and revision"
    no_findings: str = "Nothing was flagged or revised."
    cost: str = "Cost"
    cost_columns: tuple[str, ...] = (
        "Node",
        "Model calls",
        "Tool calls",
        "Tokens in",
        "Cached",
        "Tokens out",
        "Seconds",
    )
    total: str = "Total"


ENGLISH = Labels()
FRENCH = Labels(
    code="fr",
    colon="\u00a0: ",
    comma=", ",
    semicolon="\u00a0; ",
    stop=".",
    brackets="()",
    quoted="«\u00a0{text}\u00a0»",
    before_sources={"inferred": "déduit de ", "conflicting": "contradictoire\u00a0: ", "not_found": "voir "},
    support={
        "stated": "énoncé",
        "inferred": "déduit",
        "conflicting": "contradictoire",
        "not_found": "introuvable",
        "quoted": "cité",
    },
    support_meaning={
        "stated": "Les sources le disent.",
        "inferred": "Les sources ne le disent pas expressément\u00a0; cela s’en déduit.",
        "conflicting": "Les sources se contredisent.",
        "not_found": "Les recherches n’ont rien donné à ce sujet.",
        "quoted": "Un passage, mot pour mot.",
    },
    review={"passed": "validé", "rules_only": "non relu", "failed": "refusé à la relecture"},
    review_meaning={
        "passed": "Un modèle a jugé que les sources étayent cette affirmation.",
        "rules_only": "Seules des règles l’ont vérifiée. Aucun modèle n’a jugé si les sources l’étayent.",
        "failed": "Ne vous fiez pas à cette affirmation.",
    },
    status={
        "paused": "En attente d’approbation",
        "rejected": "Le plan a été rejeté",
        "partial": "Réponse partielle",
        "failed": "L’exécution a échoué",
        "running": "Exécution en cours",
        "interrupted": "L’exécution a été interrompue",
    },
    todo_status={
        "pending": "à faire",
        "in_progress": "en cours",
        "completed": "terminée",
        "failed": "échouée",
        "dropped": "abandonnée",
    },
    event={
        "plan": "Plan",
        "decision": "Décision",
        "change": "Plan modifié",
        "search": "Recherche",
        "tool": "Outil",
        "finding": "Constat",
        "issue": "Relecture",
        "revision": "Révision",
        "notice": "Remarque",
    },
    nothing_found="Les documents ne le disent pas.",
    silent="Le document ne le dit pas.",
    for_a_person="À compléter à la main",
    by_a_person="Saisi par une personne.",
    accepted_by_a_person="accepté par une personne",
    changed_since="Le document a changé depuis.",
    drafted="Brouillon",
    left_open="Reste à compléter à la main",
    read_from="passages lus dans {count} des {total} fichiers",
    nothing_close="Aucun passage proche.",
    missing_cell="Sans réponse.",
    no_claims="Il n’y a aucune affirmation à afficher.",
    draft="Brouillon, pas encore vérifié",
    not_answered="Sans réponse",
    searched="recherche dans {files}",
    searched_for="recherche de {queries} dans {files}",
    files=("les documents", "1 fichier", "{count} fichiers"),
    unread="impossible de lire {files}",
    page="p. {page}",
    sheet_of_paper="PDF p. {page}",
    slide="diapositive {slide}",
    columns="colonnes {start}-{end}",
    no_passage="aucun passage ne contient tous les mots «\u00a0{query}\u00a0»",
    no_line="aucune ligne ne correspond à «\u00a0{query}\u00a0»",
    tool_error="erreur",
    sources="Sources",
    plan="Plan",
    todos_left="Reste à faire",
    after="après {todos}",
    action_waits="L’action {id} appellerait {tool} avec",
    outcome_unknown="Cet appel a été lancé sans jamais répondre\u00a0: son résultat est inconnu. "
    "L’approuver le relance.",
    pointers_checked="citations vérifiées par le code",
    judged="affirmations jugées étayées par un modèle\u00a0: {count} sur {total}",
    all_judged="affirmations relues par un modèle",
    not_judged="aucun modèle n’a jugé les affirmations",
    failures="refus à la relecture\u00a0: {count}",
    gaps="sans réponse\u00a0: {count}",
    quote_mode="Voici les passages les plus proches, mot pour mot\u00a0: aucun modèle ne les a lus.",
    no_model="Aucun modèle n’a lu les documents.",
    get_a_model="Pour une réponse rédigée, définissez OPENAI_API_KEY, ou passez --base-url avec --model.",
    skipped="Fichiers non lus",
    more="et {count} de plus",
    history="Historique",
    before="Avant",
    now="Après",
    answer="Réponse",
    citation_check="Vérification des citations",
    evidence="Sources",
    no_evidence="Cette affirmation ne cite rien.",
    rests_on="Elle repose sur ces affirmations",
    pointer_verified="Le code a vérifié que le fichier contient ce texte à ces lignes.",
    stored_quote="Le fichier a changé ou est illisible. Voici la citation enregistrée, sans son contexte.",
    ocr="Ce texte a été lu dans une image\u00a0: un chiffre ou une lettre peut être faux.",
    no_lines="Ces lignes n’ont pas pu être lues.",
    how_to_choose="Choisissez une affirmation pour voir ses sources. "
    "↑ ↓\u00a0: affirmations. ← →\u00a0: citations.",
    close="Fermer",
    no_picture="La page elle-même ne peut pas être affichée\u00a0: voici le texte qui en a été lu.",
    no_room="Voici le texte de la page, car un rapport contient au plus {megabytes} Mo d’images.",
    one_of="{count} sur {total}",
    previous="Citation précédente",
    next="Citation suivante",
    raw="Lignes brutes",
    copy_code="Copier",
    copied="Copié",
    earlier="Plus tôt dans ce fil",
    findings="Relecture et révision",
    no_findings="Rien n’a été signalé ni révisé.",
    cost="Coût",
    cost_columns=(
        "Nœud",
        "Appels au modèle",
        "Outils",
        "Jetons lus",
        "En cache",
        "Jetons écrits",
        "Secondes",
    ),
    total="Total",
)

CHINESE = Labels(
    code="zh",
    colon="：",
    comma="，",
    semicolon="；",
    stop="。",
    brackets="（）",
    quoted="“{text}”",
    before_sources={"inferred": "推断自 ", "conflicting": "有冲突：", "not_found": "参见 "},
    support={
        "stated": "明文",
        "inferred": "推断",
        "conflicting": "有冲突",
        "not_found": "未找到",
        "quoted": "原文",
    },
    support_meaning={
        "stated": "来源中有明确说明。",
        "inferred": "来源没有直接说明，这是据此推断的。",
        "conflicting": "各来源的说法不一致。",
        "not_found": "检索过的内容均未提及。",
        "quoted": "逐字摘录的原文。",
    },
    review={"passed": "通过审查", "rules_only": "未经审查", "failed": "未通过审查"},
    review_meaning={
        "passed": "模型判断证据支持这条结论。",
        "rules_only": "只经过规则检查。没有模型判断过证据是否支持这条结论。",
        "failed": "请勿采信这条结论。",
    },
    status={
        "paused": "等待批准",
        "rejected": "计划已被拒绝",
        "partial": "部分回答",
        "failed": "运行失败",
        "running": "仍在运行",
        "interrupted": "运行已中断",
    },
    todo_status={
        "pending": "待办",
        "in_progress": "进行中",
        "completed": "已完成",
        "failed": "失败",
        "dropped": "已放弃",
    },
    event={
        "plan": "计划",
        "decision": "决定",
        "change": "计划变更",
        "search": "检索",
        "tool": "工具",
        "finding": "发现",
        "issue": "审查",
        "revision": "修订",
        "notice": "提示",
    },
    nothing_found="文档中没有说明。",
    silent="该文档没有说明。",
    for_a_person="待人工填写",
    by_a_person="由人工填写。",
    accepted_by_a_person="已由人工确认",
    changed_since="此后文档已更改。",
    drafted="草稿",
    left_open="尚待人工补充",
    read_from="读取了 {total} 个文件中 {count} 个的段落",
    nothing_close="未找到相近的内容。",
    missing_cell="未作答。",
    no_claims="没有可显示的结论。",
    draft="草稿，尚未核对",
    not_answered="未作答",
    searched="已检索{files}",
    searched_for="已在{files}中检索{queries}",
    files=("文档", " 1 个文件", " {count} 个文件"),
    unread="无法读取 {files}",
    page="第 {page} 页",
    sheet_of_paper="PDF 第 {page} 页",
    slide="幻灯片 {slide}",
    columns="第 {start}-{end} 列",
    no_passage="没有段落包含“{query}”的全部词语",
    no_line="没有任何一行匹配“{query}”",
    tool_error="出错",
    sources="来源",
    plan="计划",
    todos_left="尚未完成",
    after="在 {todos} 之后",
    action_waits="操作 {id} 将调用 {tool}，参数为",
    outcome_unknown="这次调用已经开始但没有返回，结果未知。批准后会再次执行。",
    pointers_checked="引用已由代码核对",
    judged="模型判断 {total} 条结论中 {count} 条有据",
    all_judged="结论已由模型审查",
    not_judged="结论未经模型判断",
    failures="{count} 条未通过审查",
    gaps="{count} 项未作答",
    quote_mode="以上是最接近的原文段落，没有模型读过它们。",
    no_model="没有模型读过这些文档。",
    get_a_model="如需撰写回答，请设置 OPENAI_API_KEY，或同时传入 --base-url 和 --model。",
    skipped="未读取的文件",
    more="另有 {count} 项",
    history="运行记录",
    before="修订前",
    now="修订后",
    answer="回答",
    citation_check="引用核对",
    evidence="证据",
    no_evidence="这条结论没有引用任何来源。",
    rests_on="它依据以下结论",
    pointer_verified="代码已核实文件的这些行正是这段文字。",
    stored_quote="文件已更改或无法读取。这里只显示保存的引文，没有上下文。",
    ocr="这段文字识别自图片，数字或文字可能有误。",
    no_lines="无法读取这些行。",
    how_to_choose="选择一条结论即可查看证据。用 ↑ ↓ 切换结论，用 ← → 切换引用。",
    close="关闭",
    no_picture="无法显示原页面，这里是从中读出的文字。",
    no_room="一份报告最多包含 {megabytes} MB 图片，因此这里只显示该页的文字。",
    one_of="{count} / {total}",
    previous="上一处引用",
    next="下一处引用",
    raw="原始行",
    copy_code="复制",
    copied="已复制",
    earlier="此前的问答",
    findings="审查与修订",
    no_findings="没有被标记或修订的内容。",
    cost="开销",
    cost_columns=("节点", "模型调用", "工具调用", "输入 token", "缓存", "输出 token", "秒"),
    total="合计",
)
LANGUAGES = (ENGLISH, FRENCH, CHINESE, *(Labels(code=code, **words) for code, words in IN_PART.items()))


def labels(language: str | None) -> Labels:
    """The labels for a code such as "fr" or "zh-CN". A language without any gets the English ones."""
    code = re.split(r"[-_]", (language or defaults.LANGUAGE).strip().lower())[0]
    return next((words for words in LANGUAGES if words.code == code), ENGLISH)
