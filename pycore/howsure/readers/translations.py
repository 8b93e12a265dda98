"""Words that head columns in other languages, by the English word whose hint they take."""

import re
import unicodedata
from functools import cache

# A word that English has too, as the French "note" or the German "Tag", is left out.
_FOR = {
    "id": "kennung nummer identifiant numéro identificador номер 번호 아이디 番号 编号 序号",
    "item": """dokument artikel beitrag produkt produit échantillon ítem documento artículo artigo
        muestra amostra producto estímulo документ объект 문항 항목 문서 样本 刺激 文書""",
    "annotator": """kodierer codierer kodiererin codiererin beurteiler bewerter gutachter
        untersucher beobachter observateur observador
        annotateur codeur évaluateur juge anotador codificador evaluador avaliador juez juiz
        annotatore valutatore codificatore beoordelaar codeerder anotator annotatör penilai
        разметчик аннотатор оценщик кодировщик асессор 평가자 작업자 주석자 코더 검수자 라벨러
        評価者 作業者 アノテータ アノテーター 标注者 标注员 标注人 评分者 评分人 评审员 编码员""",
    "participant": """teilnehmer versuchsperson proband sujet participante sujeto experto
        эксперт участник испытуемый 참가자 응답자 被験者 参加者 回答者 被试""",
    "label": """kategorie kodierung antwort wert urteil étiquette catégorie réponse valeur
        etiqueta categoría respuesta valor resposta rótulo etichetta risposta метка ответ
        значение класс 라벨 레이블 응답 답변 ラベル 回答 値 标签 结果 答案 类别""",
    "rating": """bewertung punktzahl évaluation puntuación calificación nota avaliação punteggio
        оценка балл 평가 평점 점수 評価 評定 点数 评分 得分 分数""",
    "criterion": """kriterium merkmal critère criterio critério dimensión aspecto критерий
        аспект 기준 평가항목 評価項目 観点 指标 维度""",
    "question": "frage pregunta pergunta domanda вопрос 질문 質問 问题",
    "text": """satz texte texto testo oración frase текст предложение 텍스트 문장 본문 本文
        テキスト 文本 句子""",
    "system": "modell système modèle sistema modelo система модель 모델 시스템 モデル 模型 系统",
    "comment": """bemerkung bemerkungen anmerkung kommentar commentaire remarque comentario
        observaciones observações комментарий примечание 비고 메모 備考 コメント 备注""",
    "confidence": "sicherheit confiance confianza confiança уверенность 확신도 確信度 置信度",
    "date": """zeitstempel zeit horodatage fecha hora дата время 날짜 일시 시간
        日時 日付 時間 时间 日期""",
    "duration": """dauer bearbeitungszeit reaktionszeit antwortzeit sekunden durée secondes duración
        duração tiempo segundos длительность 소요시간 所要時間 用时 耗时""",
    "trial": "reihenfolge durchgang essai ordre ensayo orden порядок 순서 試行 试次",
    "session": "sitzung séance sesión sessão сессия 세션 セッション",
    "batch": "runde lote ronda партия 회차 批次",
    "age": "alter âge edad idade возраст 나이 年齢 年龄",
    "gender": "geschlecht sexe sexo пол 성별 性別 性别",
    "source": "quelle fuente fonte источник 출처 出典 来源",
    "length": "länge wortzahl longueur longitud длина 길이 文字数 长度 字数",
    "consensus": "mehrheit konsens majorité mayoría consenso консенсус 합의 多数決 多数",
    "mean": "mittelwert durchschnitt moyenne promedio média среднее 평균 平均",
    "sum": "summe gesamt somme suma итого 합계 총점 合計 合计 总分",
    "final": "übereinstimmung итог 최종 最終 最终",
}
_UNSPACED = "\u2e80"  # from here on, scripts that write words together


def in_english(word: str) -> list[str]:
    """A folded word, or the words that it is made of. What is not known stays as it is."""
    english = _english()
    parts = re.split(_unspaced_words(), word) if word >= _UNSPACED else [word]
    return [english.get(_bare(part), part) for part in parts if part]


def _bare(word: str) -> str:
    """Accents are often left off."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))


@cache
def _english() -> dict[str, str]:
    return {_bare(word): english for english, words in _FOR.items() for word in words.split()}


@cache
def _unspaced_words() -> str:
    found = (word for words in _FOR.values() for word in words.split() if word >= _UNSPACED)
    return f"({'|'.join(sorted(found, key=len, reverse=True))})"
