"""Makes models in each layout, and the vectors that their own Python libraries give.

    pip install "model2vec[distill]" sentence-transformers onnx onnxscript
    python bench/models/reference.py <out> <folder of Markdown notes>
    bun bench/model-agreement.ts <out>

Each model goes to <out>/<name>/, and its texts and vectors to <out>/<name>.json.
"""

import json
import random
import sys
from pathlib import Path

import onnx
import torch
from huggingface_hub import snapshot_download
from model2vec import StaticModel
from model2vec.distill import distill_from_model
from sentence_transformers import SentenceTransformer, models
from transformers import AutoModel, AutoTokenizer, Gemma3TextConfig, Gemma3TextModel

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
E5 = "intfloat/e5-small-v2"
AWKWARD = ["a", "  two   spaces\tand\na line ", "ﬁ ½ Ｆｕｌｌ ™", "naïve café İstanbul ß", "🙂 ok 𝒳", "x = f(y) // 50%"]

out, notes = Path(sys.argv[1]), sorted(Path(sys.argv[2]).rglob("*.md"))
texts = AWKWARD + [note.read_text() for note in random.Random(1).sample(notes, 300)]
few = texts[:40]


def download(name):
    return snapshot_download(name, allow_patterns=["*.json", "model.safetensors"])


def save(name, texts, documents, queries):
    vectors = {"document": documents.astype(float).tolist(), "query": queries.astype(float).tolist()}
    (out / f"{name}.json").write_text(json.dumps({"texts": texts, **vectors}))


def save_static(name, model):
    model.save_pretrained(out / name)
    vectors = StaticModel.from_pretrained(out / name).encode(texts)
    save(name, texts, vectors, vectors)


class Graph(torch.nn.Module):
    def __init__(self, model, output):
        super().__init__()
        self.model, self.output = model, output

    def forward(self, input_ids, attention_mask):
        return self.model({"input_ids": input_ids, "attention_mask": attention_mask})[self.output]


def save_onnx(name, model, output="token_embeddings", external=False, prefixes=None, traced=True):
    model.eval().save(str(out / name), create_model_card=False)
    path = out / name / "onnx/model.onnx"
    path.parent.mkdir(exist_ok=True)
    ids, inputs = torch.tensor([[5, 6, 7, 8]]), ["input_ids", "attention_mask"]
    graph, example = Graph(model, output).eval(), (ids, torch.ones_like(ids))
    names = dict(input_names=inputs, output_names=[output])
    if traced:
        torch.onnx.export(graph, example, path, **names, dynamic_axes={key: {1: "tokens"} for key in inputs}, dynamo=False)
    else:
        torch.onnx.export(graph, example, path, **names, dynamic_shapes=[{1: "tokens"}] * 2, external_data=False)
    if external:
        onnx.save(onnx.load(path), path, save_as_external_data=True, location="model.onnx_data")
    query, document = prefixes or (model.prompts.get("query"), model.prompts.get("document"))
    save(name, few, model.encode(few, prompt=document, batch_size=4), model.encode(few, prompt=query, batch_size=4))


def distilled(name, dimensions, **config):
    def widen(_model, _inputs, output):
        output["last_hidden_state"] = output.last_hidden_state.float()

    # Half precision makes the table sooner; both sides then read the same table.
    model = AutoModel.from_pretrained(download(name), dtype=torch.bfloat16, **config)
    model.register_forward_hook(widen)
    return distill_from_model(model, AutoTokenizer.from_pretrained(download(name)), pca_dims=dimensions, device="cpu")


def static_models():
    # One layer of the twelve: the check is about the tokenizer and the table, not about quality.
    save_static("static-multilingual", distilled(MULTILINGUAL, 256, num_hidden_layers=1))
    save_static("static-int8", StaticModel.from_pretrained(out / "static-multilingual", quantize_to="int8"))


def small_static_model():
    save_static("static-english", distilled(ENGLISH, 64))
    clustered = StaticModel.from_pretrained(out / "static-english", vocabulary_quantization=256, quantize_to="float16")
    save_static("static-clustered", clustered)


def transformers():
    save_onnx("multilingual", SentenceTransformer(download(MULTILINGUAL)), external=True)
    save_onnx("e5-small-v2", SentenceTransformer(download(E5)), prefixes=("query: ", "passage: "))
    encoder = models.Transformer(download(ENGLISH), max_seq_length=128)
    pooling = models.Pooling(384, pooling_mode="weightedmean", include_prompt=False)
    prompts = {"query": "find this: ", "document": "a note: "}
    save_onnx("dense-layer", SentenceTransformer(modules=[encoder, pooling, models.Dense(384, 96)], prompts=prompts))


def gemma_shape():
    """EmbeddingGemma's architecture, layers and prefixes, with small random weights."""
    tokenizer = AutoTokenizer.from_pretrained(download(ENGLISH), model_input_names=["input_ids", "attention_mask"])
    sizes = dict(hidden_size=64, intermediate_size=128, num_hidden_layers=2, head_dim=16, num_key_value_heads=1)
    config = Gemma3TextConfig(vocab_size=len(tokenizer), use_bidirectional_attention=True, use_cache=False, **sizes)
    for part in (Gemma3TextModel(config), tokenizer):
        part.save_pretrained(out / "gemma-base")
    encoder = models.Transformer(str(out / "gemma-base"), max_seq_length=256)
    dense = [models.Dense(a, b, bias=False, activation_function=torch.nn.Identity()) for a, b in ((64, 128), (128, 64))]
    model = SentenceTransformer(modules=[encoder, models.Pooling(64), *dense, models.Normalize()])
    prefixes = ("task: search result | query: ", "title: none | text: ")
    save_onnx("gemma-shape", model, "sentence_embedding", external=True, prefixes=prefixes, traced=False)


out.mkdir(parents=True, exist_ok=True)
torch.manual_seed(1)
for step in (transformers, gemma_shape, small_static_model, static_models):
    if step.__name__ in sys.argv[3:] or not sys.argv[3:]:
        step()
