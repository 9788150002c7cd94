// A seeded vault in English and Japanese, with links, tags, properties and tasks.
import { random } from "../support/scene.mjs";

export const HUB = "Hub.md";
const LINKS_TO_HUB = 65;
const ENGLISH = "the and of to note plugin daily view graph template canvas encryption".split(" ");
const JAPANESE = "の を は ノート 検索 同期 設定 暗号化".split(" ");

export function generate(scene, count) {
  const { next, pick } = random(count);
  const letters = (first, range, length) => String.fromCharCode(...Array.from({ length }, () => first + Math.floor(next() * range)));
  const vocabulary = (known, invent) => {
    const words = Array.from({ length: 20_000 }, invent);
    known.forEach((word, index) => (words[index < 4 ? index : index * 150] = word));
    // As in real text, a word's frequency falls with its rank.
    return () => words[Math.floor(words.length ** next()) - 1];
  };
  const english = vocabulary(ENGLISH, () => letters(97, 26, pick([3, 5, 7, 9])));
  const japanese = vocabulary(JAPANESE, () => letters(0x4e00, 2000, 2) + letters(0x3042, 70, 1));
  scene.put(HUB, "# Hub\n");
  for (let index = 1; index < count; index++) {
    const [word, gap, stop] = index % 5 ? [english, " ", ". "] : [japanese, "", "。"];
    const sentence = () => Array.from({ length: 12 }, word).join(gap) + stop;
    const link = () => `[[Note ${1 + Math.floor(next() * (count - 1))}]]`;
    const section = () => `## ${word()}\n\n${Array.from({ length: 8 }, sentence).join("")}${link()}\n\n- [${pick(" x")}] ${sentence()}\n\n`;
    const properties = `---\ntags: [topic/${index % 200}]\nrating: ${index % 10}\n---\n`;
    scene.put(`Folder ${index % 100}/Note ${index}.md`, properties + Array.from({ length: pick([1, 3, 8]) }, section).join("") + (index <= LINKS_TO_HUB ? "[[Hub]]\n" : ""));
  }
}
