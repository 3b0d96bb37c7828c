// The files of a tiny BERT, whose weights come from a formula.

const WIDTH = 8;
const VOCABULARY = ["[CLS]", "[UNK]", "[SEP]", "open", "dog", "shop"];
const POSITIONS = 64;

function weights(): Uint8Array {
  const square = [
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
  ];
  const layer = (name: string): string => `encoder.layer.0.${name}`;
  const norms = [
    "embeddings.LayerNorm",
    layer("attention.output.LayerNorm"),
    layer("output.LayerNorm"),
  ];
  const shapes: [string, number[]][] = [
    ["embeddings.word_embeddings.weight", [VOCABULARY.length, WIDTH]],
    ["embeddings.position_embeddings.weight", [POSITIONS, WIDTH]],
    ["embeddings.token_type_embeddings.weight", [2, WIDTH]],
    ...square.map((name): [string, number[]] => [`${layer(name)}.weight`, [WIDTH, WIDTH]]),
    ...norms.map((name): [string, number[]] => [`${name}.weight`, [WIDTH]]),
    ...[...square.map(layer), ...norms].map((name): [string, number[]] => [
      `${name}.bias`,
      [WIDTH],
    ]),
  ];
  let end = 0;
  const entries = shapes.map(([name, shape]) => {
    return [
      name,
      { dtype: "F32", shape, data_offsets: [end, (end += 4 * shape.reduce((a, b) => a * b))] },
    ] as const;
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const numbers = Float32Array.from({ length: end / 4 }, (_, at) => ((at * at) % 101) / 100 - 0.5);
  const length = BigUint64Array.of(BigInt(header.length));
  return Buffer.concat([Buffer.from(length.buffer), header, Buffer.from(numbers.buffer)]);
}

export const TEACHER = {
  "teacher/model.safetensors": weights(),
  "teacher/config.json": JSON.stringify({
    model_type: "bert",
    vocab_size: VOCABULARY.length,
    hidden_size: WIDTH,
    intermediate_size: WIDTH,
    num_hidden_layers: 1,
    num_attention_heads: 2,
    max_position_embeddings: POSITIONS,
    type_vocab_size: 2,
    layer_norm_eps: 1e-5,
  }),
  "teacher/tokenizer.json": JSON.stringify({
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: { type: "BertProcessing", cls: ["[CLS]", 0], sep: ["[SEP]", 2] },
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      max_input_chars_per_word: 100,
      vocab: Object.fromEntries(VOCABULARY.map((word, at) => [word, at])),
    },
  }),
};
