#include "generator.hpp"

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "graph.hpp"

namespace gpt2 {
namespace {

// Fewer tokens would leave the tensor cores' tiles nearly empty, so they take a step each.
constexpr int kLeastForPrefill = 16;

size_t floatsPerToken(const Config& config) {
    return 7 * config.width + config.hidden;
}

size_t halvesInCaches(const Config& config, int positions) {
    return size_t{2} * config.layers * config.width * positions;
}

}  // namespace

Generator::Generator(const Model& model, const Variant& variant, int positions,
                     const Sampling& sampling)
    : model_(model),
      variant_(variant),
      sampling_(sampling),
      positions_(positions),
      tokens_(positions + 1),
      caches_(halvesInCaches(model.config, positions)),
      activations_(floatsPerToken(model.config) * (variant.launch == launchPlain ? positions : 1)),
      logits_(model.config.vocabulary) {
    if (variant.format != model.format || positions > model.config.positions)
        throw std::invalid_argument("the model has another format, or too few positions");
    state_.tokens = tokens_.data();
    state_.position = devicePosition_.data();
    state_.logits = logits_.data();
    const int width = model.config.width;
    for (size_t layer = 0; layer < model.layers.size(); ++layer) {
        half* keys = caches_.data() + 2 * layer * width * positions;
        state_.caches.push_back({keys, keys + width * positions, positions});
    }
    const size_t size = activations_.size() / floatsPerToken(model.config) * width;
    state_.x = activations_.data();
    state_.normed = state_.x + size;
    state_.attended = state_.normed + size;
    state_.branch = state_.attended + size;
    state_.qkv = state_.branch + size;
    state_.hidden = state_.qkv + 3 * size;

    int* pinned = nullptr;
    PRIMER_CHECK(cudaMallocHost(&pinned, tokens_.bytes()));
    hostTokens_.reset(pinned, cudaFreeHost);
    for (auto& owner : chosen_) {
        cudaEvent_t event = nullptr;
        PRIMER_CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
        owner.reset(event, cudaEventDestroy);
    }
    if (model.format != Format::Float && positions >= kLeastForPrefill)
        prefill_ = std::make_unique<Prefill>(model, positions, variant.launch == launchFused);
    if (variant.usesGraph)
        launchGraph_ = recordStep(variant.launch, model, state_, sampling, pinned);
}

// From ordinary host memory, cudaMemcpyAsync has taken its own copy by the time that it returns.
void Generator::setPosition(int position) {
    position_ = position;
    PRIMER_CHECK(cudaMemcpyAsync(state_.position, &position, sizeof(int), cudaMemcpyHostToDevice));
}

void Generator::start(const std::vector<int>& prompt) {
    if (prompt.empty() || prompt.size() > size_t(positions_))
        throw std::length_error("the prompt is empty, or too long");
    PRIMER_CHECK(cudaMemcpyAsync(state_.tokens, prompt.data(), prompt.size() * sizeof(int),
                                 cudaMemcpyHostToDevice));
    const int length = static_cast<int>(prompt.size());
    if (prefill_ && length >= kLeastForPrefill) {
        prefill_->launch(state_, length);
        setPosition(length - 1);
    } else {
        for (int position = 0; position < length; ++position) {
            setPosition(position);
            variant_.launch(model_, state_, {position, position == length - 1});
        }
    }
    choose();
}

void Generator::step() {
    if (position_ == positions_) throw std::length_error("the text has no room for another token");
    if (!variant_.usesGraph) {
        variant_.launch(model_, state_, {position_, true});
        return choose();
    }
    launchGraph_();  // its last kernel chooses
    PRIMER_CHECK(cudaEventRecord(chosen_[++position_ % 2].get()));
}

void Generator::choose() {
    if (variant_.usesGraph) {
        launchChoose(state_, model_.config.vocabulary, sampling_, hostTokens_.get(),
                     {position_++, true});
    } else {
        // The GPU is idle from the end of the step until the host has sent the token back.
        const int token = chooseOnHost(logits(), sampling_, position_);
        setPosition(position_ + 1);
        replaceNewest(token);
        hostTokens_.get()[position_] = token;
    }
    PRIMER_CHECK(cudaEventRecord(chosen_[position_ % 2].get()));
}

void Generator::replaceNewest(int token) {
    PRIMER_CHECK(
        cudaMemcpy(&state_.tokens[position_], &token, sizeof(int), cudaMemcpyHostToDevice));
}

Continuation Generator::generate(const std::vector<int>& prompt, int count, bool wantsLogits,
                                 const std::function<void(int token)>& onToken) {
    const auto began = std::chrono::steady_clock::now();
    start(prompt);
    // While the host waits for one token, the GPU has the next step in its queue. That step would
    // overwrite the logits.
    const int ahead = variant_.usesGraph && !wantsLogits ? 1 : 0;
    const int end = position_ + count - 1;
    Continuation result;
    for (int next = position_; next <= end; ++next) {
        while (position_ < std::min(next + ahead, end)) step();
        PRIMER_CHECK(cudaEventSynchronize(chosen_[next % 2].get()));
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - began;
        if (result.tokens.empty()) result.secondsToFirst = elapsed.count();
        result.secondsForRest = elapsed.count() - result.secondsToFirst;

        result.tokens.push_back(hostTokens_.get()[next]);
        if (wantsLogits) result.logits.push_back(logits());
        if (result.tokens.back() == model_.config.endOfText) break;
        onToken(result.tokens.back());
    }
    PRIMER_CHECK(cudaDeviceSynchronize());
    return result;
}

double Generator::bytesFor(const Config& config, int positions) {
    return 2.0 * halvesInCaches(config, positions) + 4.0 * config.vocabulary +
           4.0 * floatsPerToken(config) * positions + Prefill::bytesFor(config, positions);
}

}  // namespace gpt2
