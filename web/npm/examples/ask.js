// Holds a conversation on the terminal: node ask.js model.hcnn
import { createInterface } from "node:readline";

import { Model } from "hcnn";

const model = await Model.load(process.argv[2] ?? "model.hcnn");
const conversation = await model.conversation();
for await (const line of createInterface({ input: process.stdin })) {
  const reply = conversation.ask(line);
  console.log(reply.text);
  if (reply.understood) console.log(`  answering: ${reply.understood}`);
  reply.choices.forEach((choice, place) => console.log(`  ${place + 1}. ${choice.question}`));
}
