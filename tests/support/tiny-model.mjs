/** A BERT model whose layers are idle, and in which the words of each group mean the same. */
export function modelFiles(groups, width, layers = 1) {
  const words = ["[UNK]", ...groups.flat()];
  const axes = [0, ...groups.flatMap((group, index) => group.map(() => index + 1))];
  const [header, data] = [{}, []];
  const tensor = (name, shape, value = () => 0) => {
    const start = data.length * 4;
    for (let index = 0; index < shape[0] * (shape[1] ?? 1); index++) data.push(value(index));
    header[name] = { dtype: "F32", shape, data_offsets: [start, data.length * 4] };
  };
  const pair = (name, shape, value) => [tensor(`${name}.weight`, shape, value), tensor(`${name}.bias`, [width])];
  tensor("embeddings.word_embeddings.weight", [words.length, width], (index) => Number(index % width === axes[Math.floor(index / width)]));
  tensor("embeddings.position_embeddings.weight", [128, width]);
  tensor("embeddings.token_type_embeddings.weight", [1, width]);
  pair("embeddings.LayerNorm", [width], () => 1);
  for (const name of ["attention.output", "output"]) pair(`encoder.layer.0.${name}.LayerNorm`, [width], () => 1);
  for (const name of ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense", "intermediate.dense", "output.dense"]) {
    pair(`encoder.layer.0.${name}`, [width, width]);
  }
  const json = (value) => Buffer.from(JSON.stringify(value));
  const sizes = { hidden_size: width, intermediate_size: width, max_position_embeddings: 128, vocab_size: words.length, type_vocab_size: 1 };
  const vocab = Object.fromEntries(words.map((word, index) => [word, index]));
  return {
    "config.json": json({ model_type: "bert", hidden_act: "gelu", num_attention_heads: 2, num_hidden_layers: layers, layer_norm_eps: 1e-12, ...sizes }),
    "tokenizer.json": json({ version: "1.0", pre_tokenizer: { type: "Whitespace" }, model: { type: "WordLevel", unk_token: "[UNK]", vocab } }),
    "model.safetensors": Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json(header).length)).buffer), json(header), Buffer.from(Float32Array.from(data).buffer)]),
  };
}
