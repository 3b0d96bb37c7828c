import { Model } from "hcnn";

const field = document.querySelector("input");
const output = document.querySelector("output");
if (!field?.form || !output) throw new Error("this script belongs to index.html");

const model = await Model.load("model.hcnn");
const conversation = await model.conversation();

/** @type {(reply: import("hcnn").Reply | null) => void} */
const show = (reply) => {
  if (!reply) return;
  const buttons = reply.choices.map((choice, place) => {
    const button = document.createElement("button");
    button.textContent = choice.question;
    button.onclick = () => show(conversation.pick(place));
    return button;
  });
  const understood = document.createElement("h2");
  understood.textContent = reply.understood;
  output.replaceChildren(understood, reply.text, ...buttons);
};

field.form.addEventListener("submit", (event) => {
  event.preventDefault();
  conversation.setTime(new Date());
  show(conversation.ask(field.value));
});
field.disabled = false;
