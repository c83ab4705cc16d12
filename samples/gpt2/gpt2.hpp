// GPT-2 on the device: its weights, the arrays that it works in, and the six ways to run it.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace gpt2 {

constexpr int kHeadWidth = 64;         // in every size of GPT-2
constexpr float kScoreScale = 0.125F;  // 1 / sqrt(kHeadWidth)

constexpr int kMaxLayers = 256;
constexpr int kMaxWidth = 2048;
constexpr int kMaxVocabulary = 1 << 18;
constexpr int kMaxPositions = 8192;

struct Config {
    int layers;
    int width;       // of a token's vector: a multiple of kHeadWidth
    int hidden;      // of the same vector inside the MLP: a multiple of 64
    int vocabulary;  // how many different tokens there are
    int positions;   // the most tokens that the model can read
    float epsilon = 1e-5F;
    int endOfText = -1;  // the token that ends a text, if there is one
};

// Of any matrix in a layer. No matrix has more inputs than this either.
inline size_t mostOutputs(const Config& config) {
    return config.hidden > 3 * config.width ? config.hidden : 3 * config.width;
}

// ---- The weights ----

enum class Format { Float, Half, Int8 };

// y = W x + bias. W has a row for each output, so one output's weights lie side by side.
struct Linear {
    const void* weights;  // in the model's format
    const float* scales;  // for Int8: what each row must be multiplied by
    const float* bias;    // null for the head
    int outputs;
    int inputs;
};

struct Norm {
    const float* gain;
    const float* bias;
    float epsilon;
};

struct Layer {
    Norm attentionNorm;
    Linear qkv;  // makes a token's queries, keys and values
    Linear projection;
    Norm mlpNorm;
    Linear up;  // from `width` to `hidden`
    Linear down;
};

// DeviceModel, in device_model.hpp, makes this and owns its arrays.
struct Model {
    Config config;
    Format format;
    const float* positionEmbedding;
    std::vector<Layer> layers;
    Norm finalNorm;
    Linear head;  // Its rows are also the tokens' embeddings. In an Int8 model, they are halves.
};

// ---- One text ----

// One layer's keys and values, each heads x capacity x kHeadWidth.
struct KvCache {
    half* keys;
    half* values;
    int capacity;

    // `column` counts across all the heads.
    __host__ __device__ int indexOf(int position, int column) const {
        return (column / kHeadWidth * capacity + position) * kHeadWidth + column % kHeadWidth;
    }
};

// Generator, in generator.hpp, makes this and owns its arrays.
struct State {
    int* tokens;
    int* position;  // of the newest token
    std::vector<KvCache> caches;

    // Each has one row. For the variant `plain`, each has a row for every token.
    float* x;  // the residual stream, to which every layer adds
    float* normed;
    float* qkv;
    float* attended;
    float* hidden;
    float* branch;  // what is about to be added to x

    float* logits;  // a score for each token that could come next
};

// ---- The variants ----

// What a fused kernel does with W x + bias.
enum class Epilogue {
    Store,
    Gelu,
    AddToResidual,
    FillCache  // the result is a token's queries, keys and values, and the last two go to the cache
};

// A step takes the token at `position` through the model.
struct Step {
    int position;      // the same as *State::position
    bool wantsLogits;  // false if the next token is already known
    // Only the variants from `fused` on look at these two.
    cudaStream_t stream = nullptr;
    bool startsEarly = false;  // see early_launch.cuh
};

using Launch = void(const Model& model, const State& state, const Step& step);

void launchPlain(const Model& model, const State& state, const Step& step);
void launchCached(const Model& model, const State& state, const Step& step);
void launchHalf(const Model& model, const State& state, const Step& step);
void launchFused(const Model& model, const State& state, const Step& step);

struct Variant {
    const char* name;  // what --variant takes
    Launch* launch;    // queues the kernels and returns without waiting for them
    Format format;
    bool usesGraph;  // see graph.cu
};

inline std::vector<Variant> variants() {
    return {{"plain", launchPlain, Format::Float, false},
            {"cached", launchCached, Format::Float, false},
            {"half", launchHalf, Format::Half, false},
            {"fused", launchFused, Format::Half, false},
            {"graph", launchFused, Format::Half, true},
            {"int8", launchFused, Format::Int8, true}};
}

// Whether the current device, and the code that was built for it, allow Step::startsEarly.
bool canStartEarly();

// These convert the weights, once. They are in half.cu and int8.cu.
void launchToHalves(const float* in, half* out, int count);
void launchQuantise(const float* in, int8_t* out, float* scales, int rows, int columns);

}  // namespace gpt2
