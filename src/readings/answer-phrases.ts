// Words and punctuation with which a reply states its answer, as fragments of regular expressions.

/** Splits at commas, so a literal comma or a leading space must be written as an escape. */
const anyOf = (words: string): string => `(?:${words.trim().split(/,\s*/).join("|")})`;

/** One letter, and not part of "Don't", "B-cell", "C++" or "U.S.". Scripts without spaces may touch it. */
export const LETTER = String.raw`(?<![\p{sc=Latin}\d°]|\w['’])(?<letter>[a-z])(?![\p{sc=Latin}\d+#]|['’.-]\p{sc=Latin})`;
export const OPENERS = String.raw`(?:[*_$"'\x60“‘「«({\[【]|<(?!b>)|\\(?:boxed|text|textbf|mathrm|mathbf)\{ ?|\\[(\[] ?|<(?:b|strong|em)>){0,8}`;
export const CLOSERS = String.raw`(?:[*_$"'\x60”’」»)}\]】>]| ?\\[)\]]|</\w+>){0,8}`;
export const OPTION = anyOf(`option, choice, letter, (?:la |a |die |l')?(?:opci[oó]n|opção|opzione|option|alternativa),
  (?:la |a )?(?:letra|lettera|lettre), buchstabe, la, die, вариант, 选项, 選項, 選択肢`);
export const LABEL = `${OPENERS}(?:${OPTION} ?${OPENERS})?${LETTER}`;

const BEST = anyOf("correct, right, best, closest, nearest, appropriate, suitable, likely, plausible, accurate");
export const ANSWER =
  anyOf(`answer, \\bans\\b, guess, réponse, respuesta, resposta, risposta, antwort, antwoord, ответ, 答案, 答え,
  正解, 정답, (?:my|final|matching|${BEST}) (?:choice|option|one|match), correct (?:letter|response|statement), option(?= that best),
  (?:opci[oó]n|opção|alternativa) corre[ct]+a, 正确的?选项`);
/** What may stand between ANSWER and the label. */
export const LINK = anyOf(String.raw`[\s*_:\x2c=—–"'>→\p{EPres}-], is, (?:would|must|should|will|may|might) be,
  (?:has|seems|appears) to be, (?:of|to|for) (?:the|this|your) (?:[\w-]+ )?question, that best \w+(?: the question)?,
  (?:among|from|of) the (?:given |provided )?(?:options|choices)(?: given| provided)?,
  here, then, thus, hence, therefore, indeed, still, simply, actually, clearly, definitely, probably, (?:most )?likely,
  correcte, correcta, correta, corretta, finale?, donc, also, daher, est, es, é, è, ist, lautet, это, 是, 为, 為, 应该, は, 은`);
export const CHOOSING = anyOf(`I(?:'d|'ll| would| will)? (?:choose|pick|select|say|go with|go for|opt for), make that,
  (?<![不非别])选择?`);
export const SUGGESTING = anyOf(`I (?:think|believe), it(?:'s| is| must be| should be),
  (?:corresponds? to|matches|match(?:es|ing) with|is closest to|(?:which|that|this) is|leaves)(?= [*(]*(?:option|choice|answer)| \\**\\()(?: answer)?`);
export const IS_THE_ANSWER = anyOf(
  `\\x20is the (?:(?:most )?${BEST} (?:answer|choice|option|one|match|fit)|answer), 是正确答案`,
);
export const IS_RIGHT =
  anyOf(`\\x20(?:(?:is|seems) (?:correct|right)|would be the ${BEST} (?:answer|choice|option)|ist (?:richtig|korrekt)|est correcte?|es (?:la )?correct[ao]),
  \\x20(?:(?:está|é) corret[ao]|è corrett[ao]|вер[ен]+), (?:选?项)?是?正确, が正しい`);
/** Before a label that ends its line. */
export const CONCLUDING = anyOf(`thus, hence, therefore, so, (?:option|choice|correct)"?:`);

/** Phrases that introduce a supposition or an abandoned answer. */
export const SUPPOSING = anyOf(String.raw`\b(?:if|whether|unless|suppose|assume), I doubt,
  (?:n't|not) (?:think|believe|sure|true), (?<!I |we )(?:might|may|could|would) (?:think|say|assume|guess|believe),
  tempt(?:ed|ing) to (?:think|say), (?:first|initially) thought`);
export const CONJUNCTION = anyOf("or, and, oder, und, ou, et, [yoe], или, и");
export const RULING_OUT = anyOf("not, neither, nor, except, nicht, weder, noch");
/** Before ANSWER, these refer to an answer other than the reply's own. */
export const OTHER_ANSWER = anyOf(`wrong, incorrect, tempting, common, mistaken, another, each, every, falsche,
  of that, (?:next|second)(?:[ -]best)?`);
/** A letter after one of these is no option's label. */
export const LETTERED_THING = anyOf("statement, claim, assertion, part, point, step, case, type, figure, vitamin");
export const CORRECTION = anyOf(String.raw`no\p{P}, sorry, wait, actually, second thought, correction, I mean`);
