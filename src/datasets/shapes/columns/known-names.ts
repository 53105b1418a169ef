// Common column names for each role. A name only suggests a role, which the column's values must confirm.

/** Each list is in order of preference. Case, accents, spaces and a remark in brackets or after a dash do not count. */
const NAMES = {
  question:
    "question questiontext questionstem stem statement problem query hypothesis goal startphrase pregunta enunciado " +
    "frage domanda pergunta questão vraag pytanie soru soal pertanyaan вопрос 问题 题目 题干 問題 題目 質問 질문 문제 " +
    "claim prompt q questions sentence ctx instruction input inputs text item",
  passage:
    "passage passages passagetext context contexts article paragraph story premise background reading " +
    "readingpassage readingtext scenario vignette stimulus excerpt dialogue dialog situation florespassage " +
    "narrative sourcetext referencetext contexto contexte kontext pasaje 文章 材料 本文 지문",
  /** These are passages only if they hold sentences. */
  perhapsPassage:
    "text texto texte document content sentence statement problem input ctx case code snippet table grouptext groupquestion",
  options:
    "options choices optionlist choicelist answerchoices answeroptions endings alternatives mc1targets targetscores " +
    "multiplechoicetargets ctxs opciones optionen choix opzioni alternativas варианты 选项 選項 選択肢 선택지",
  /** These also name the accepted answers of open-ended sets. */
  perhapsOptions: "answers choice candidates possibleanswers responses",
  /** The answers of a set that has no options. */
  truth: "truefalse trueorfalse tf istrue yesno",
  /** A text to classify, and its class. */
  text:
    "text texts sentence utterance message review tweet comment body content description query question input " +
    "document ticket email feedback headline title texto texte",
  class:
    "labeltext labelname classname categoryname intentname label class category intent sentiment emotion topic tag " +
    "target polarity classification type categoría catégorie kategorie etiqueta clase classe klasse 标签 类别",
  /** Those of `class` that often name something else. */
  perhapsClass: "topic tag type",
  /** A heading that is part of the text. */
  heading: "title headline subjectline",
  /** The columns of a file of classes. */
  className: "name classname categoryname labelname labeltext class category intent label classes categories labels",
  description: "description descriptions definition meaning explanation desc",
  classLabel: "label id code classid labelid categoryid index idx number no value",
  id: "id questionid qid uid uuid itemid exampleid recordid ind idx index questionnumber questionno number no nr",
  subject: "subject subjectname category topic domain subdomain discipline asignatura materia fach 科目",
  rationale: "rationale explanation cotcontent exp reasoning cot solution support explicación 解析",
  /** The keys of one option's own record. */
  optionText: "text choices content option choice answer answertext optiontext body value name title label",
  optionLabel: "label labels letter key id",
  optionFlag: "isgold iscorrect correct isright right gold isanswer fraction weight score labels label",
};

/** One of these words anywhere in a name is enough. */
const WORDS = {
  question: "question pregunta frage domanda pergunta",
  passage: "passage context article paragraph story stimulus",
  option:
    "option opt op choice answer ans alternative alt ending sol solution candidate response opción respuesta antwort " +
    "réponse choix opzione risposta opção alternativa resposta вариант ответ 选项 選項 選択肢 보기",
  wrong: "incorrect wrong distractor distractors distracter foil foils incorrecta incorrectas falsch falsche",
  right: "correct right gold true best iscorrect correcta correcte correta corretta richtig richtige bonne правильный",
  answer:
    "answer answers ans cop respuesta réponse antwort lösung risposta resposta gabarito antwoord odpowiedź cevap " +
    "jawaban ответ 答案 正确答案 参考答案 正解 解答 정답",
  label: "label labels target targets truth gt ideal",
  perhapsAnswer: "key solution output completion expected reference",
  /** Words that may accompany a word of the four groups above in an answer column's name. */
  answerKind: "the option choice idx index letter number num no text id ground final position response",
  /** Metadata, which is not part of the question. */
  aside:
    "note notes comment comments remark remarks feedback explanation rationale reasoning solution analysis source " +
    "src url link reference title id type tag tags meta metadata author date created revision revised review hint " +
    "difficulty level points marks score weight time year length count version page chapter unit grade split " +
    "prediction predicted pred model student user response output generated phrases keywords",
  picture: "image images img picture figure audio video",
};

export type Role = keyof typeof NAMES;
type Word = keyof typeof WORDS;

const RANKED = new Map(Object.entries(NAMES).map(([role, names]) => [role, names.split(" ").map(normaliseName)]));
const KNOWN = new Map(
  Object.entries(WORDS).map(([kind, words]) => [kind, new Set(words.split(" ").map(normaliseName))]),
);

/** "Correct_answerB (one line)" gives correct, answer, b. */
export function splitWords(name: string): string[] {
  const plain = name
    .slice(0, 200)
    .replace(/(?<=\S\s*)\([^()]{3,}\)|\(s\)|\s[-–]\s\S+\s\S+\s.*/g, " ")
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase();
  return plain.match(/\d+|[a-z]+|[^\P{L}a-z]+/gu) ?? [];
}

export function normaliseName(name: string): string {
  return splitWords(name).join("");
}

/** The items that have one of the role's names, the most likely first. */
export function filterByName<T extends { words: readonly string[] }>(role: Role, things: readonly T[]): T[] {
  const rankOf = ({ words }: T): number => RANKED.get(role)?.indexOf(words.join("")) ?? -1;
  return things.filter((thing) => rankOf(thing) >= 0).sort((a, b) => rankOf(a) - rankOf(b));
}

export function hasName(words: readonly string[], ...roles: Role[]): boolean {
  return roles.some((role) => RANKED.get(role)?.includes(words.join("")));
}

export function hasWord(words: readonly string[], ...kinds: Word[]): boolean {
  return words.some((word) => kinds.some((kind) => KNOWN.get(kind)?.has(word)));
}

/** Every rank that `answerRank` returns, the likeliest first. */
export const ANSWER_RANKS = [0, 1, 2];

/** How likely a name means the answer: 0 for "correct answer", 1 for "label", 2 for "key", null for "student answer". */
export function answerRank(given: readonly string[]): number | null {
  // "answerkey" and "ANSWERKEY" have no case boundary, so known prefixes are split off.
  const words = given.flatMap((word) => /^(answer|correct|right|gold|ground)(\w{2,})$/.exec(word)?.slice(1) ?? word);
  const ranks: Word[][] = [["answer", "right"], ["label"], ["perhapsAnswer"]];
  const fits = (some: readonly string[]): boolean =>
    some.every((word) => hasWord([word], ...ranks.flat(), "answerKind"));
  const fitting = [given, words].find(fits) ?? [];
  const rank = ranks.findIndex((kinds) => hasWord(fitting, ...kinds));
  return rank < 0 ? null : rank;
}
