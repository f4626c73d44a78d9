// A field for typing sounds. A backslash turns the last letter into the next one of its row below.

const RELATIVES = [
  "aɑɐæɒ", "bβɓʙ", "cçɕ", "dðɖɗʤ", "eəɛɘɜ", "fɸ", "gɣɡɢɠ", "hʰɦħɥ", "iɪɨ", "jʲʝɟ", "lɬɭʎɮ", "mɱᵐ", "nŋɲɳɴⁿᵑ", "oɔøœɤɵ",
  "rɾɹʁʀɽɻ", "sʃʂ", "tθʈʧʦ", "uʊʉɯʌ", "vʋ", "wʷɰʍ", "xχ", "yʏ", "zʒʐʑ", "?ʔʕˀˤ", ":ːˑ", "'ʼˈˌ",
  "0⁰₀", "1¹₁", "2²₂", "3³₃", "4⁴₄", "5⁵₅", "6⁶₆", "7⁷₇", "8⁸₈", "9⁹₉",
  "~\u0303\u0330", ".\u0325\u0329\u032f\u0324\u032a\u0361", "^\u0301\u0300\u0304\u0302\u030c\u0306",
].map((row) => [...row]);
const NEXT_LETTER = "\\";
const OWN_SOUNDS = 14; // of the language, offered under the field

// A language's sounds, the commonest first, each with its count. For the proto-language, computed forms count too.
function countSounds(language) {
  const counts = new Map();
  for (const set of sets.values()) {
    const word = set.words.get(language) ?? set.entries.find((entry) => entry.target === language)?.word ?? "";
    for (const sound of word.split(" ")) counts.set(sound, (counts.get(sound) ?? 0) + 1);
  }
  return [...counts].filter(([sound]) => sound && sound !== BOUNDARY).sort((a, b) => b[1] - a[1]);
}

// When Enter is pressed, `onEnter` is called at once, and `commit` with the sounds once the server has split them.
function ipaField({ id, label, language, value = "", commit, single = false, onEnter }) {
  const input = element("input.ipa", { id, value, "aria-label": label, placeholder: label, autocomplete: "off",
    spellcheck: "false", autocapitalize: "off" });
  const helper = element("div.ipa-helper", { onmousedown: (event) => event.preventDefault() });
  let known = [];
  let everyLetter = false;
  const preview = element("span");
  const split = async (text) => (single ? [text.trim()] : (await ask("sounds", {}, { text, known })).sounds);
  const showSounds = async (text) => {
    const sounds = await split(text).catch(() => []);
    if (text === input.value) fill(preview, text && [sounds.map((sound) => [chip(sound), " "]), element("kbd", {}, "Enter")]);
  };
  const submit = () => {
    const text = input.value;
    if (text.trim()) inTurn(async () => void commit((await split(text)).join(" ")));
  };
  const relatives = () => RELATIVES.find((row) => row.includes(input.value[input.selectionStart - 1])) ?? [];
  const put = (text, replaced = 0) => {
    input.setRangeText(text, input.selectionStart - replaced, input.selectionEnd, "end");
    draw();
  };
  const key = (text, replaced) => element("button.ipa", { type: "button", tabindex: -1, onclick: () => put(text, replaced) },
    /^\p{M}/u.test(text) ? `◌${text}` : text);
  const toggle = () => {
    everyLetter = !everyLetter;
    draw();
  };
  const drawLetters = () => fill(helper,
    element("div.ends", {},
      preview,
      element("span", {}, relatives().map((letter) => key(letter, 1)), element("small", {}, " n\\ gives ŋ"))),
    element("div", {}, known.filter((sound) => /[^ -~]/.test(sound)).slice(0, OWN_SOUNDS).map((sound) => key(sound)),
      element("button.plain", { type: "button", tabindex: -1, onclick: toggle }, everyLetter ? "Fewer" : "All letters")),
    everyLetter && element("div.letters", {}, RELATIVES.flatMap((row) => row.slice(1)).map((letter) => key(letter))));
  const draw = () => {
    drawLetters();
    showSounds(input.value);
  };

  input.onfocus = () => {
    known = countSounds(language).map(([sound]) => sound);
    draw();
  };
  input.oninput = (event) => {
    if (event.data !== NEXT_LETTER) return draw();
    put("", 1);
    const row = relatives();
    if (row.length) put(row[(row.indexOf(input.value[input.selectionStart - 1]) + 1) % row.length], 1);
  };
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    submit();
    onEnter?.();
  };
  return Object.assign(element("span.ipa-field", {}, input, helper), { input, submit });
}
