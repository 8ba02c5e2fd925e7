// The backward passes of the operations on one row, the loss, and the optimizer's update.

HWY_INLINE Floats derivative(Activation activation, Floats x) {
  // Of x sigmoid(gate), where `slope` is the gate's own derivative.
  const auto of_gated = [&](Floats gate, Floats slope) HWY_ATTR {
    const Floats sigmoid = times_sigmoid(all(1), gate);
    return hn::MulAdd(x * slope, sigmoid * (all(1) - sigmoid), sigmoid);
  };
  switch (activation) {
    case Activation::none:
      break;
    case Activation::relu:
      return hn::IfThenElseZero(x > all(0), all(1));
    case Activation::gelu: {  // Phi(x) + x phi(x)
      const Floats tail = normal_tail(x);
      return hn::MulAdd(x * all(0.39894228F), exp_of_negative(x * x * all(-0.5F)),
                        hn::IfThenElse(x < all(0), tail, all(1) - tail));
    }
    case Activation::gelu_tanh:
      return of_gated(gelu_tanh_gate(x), hn::MulAdd(x * x, all(3 * gelu_cubic), all(gelu_linear)));
    case Activation::silu:
      return of_gated(x, all(1));
  }
  return all(1);
}

void activate_row(Activation activation, const float* row, int size, float* output) {
  for (int at = 0; at < size; at += lanes) {
    store_first(size - at, activate(activation, load(row + at)), output + at);
  }
}

void activation_gradient(Activation activation, const float* row, int size, float* gradient) {
  for (int at = 0; at < size; at += lanes) {
    store_first(size - at, load(gradient + at) * derivative(activation, load(row + at)),
                gradient + at);
  }
}

void norm_gradient(const float* row, int size, const Norm& norm, float* gradient,
                   float* weight_gradient) {
  const RowMoments moments = moments_of(row, size, norm);
  const auto standard = [&](int at) HWY_ATTR {
    return keep_first(size - at, (load(row + at) - all(moments.mean)) * all(moments.scale));
  };
  const auto weighted = [&](int at) HWY_ATTR {
    return keep_first(size - at, load(gradient + at) * load(norm.weight + at));
  };
  const auto count = static_cast<float>(size);
  const auto add = [&](int at, Floats sum) HWY_ATTR { return sum + weighted(at); };
  const auto add_along = [&](int at, Floats sum)
                             HWY_ATTR { return hn::MulAdd(weighted(at), standard(at), sum); };
  const Floats mean = all(norm.bias != nullptr ? accumulate(size, add) / count : 0);
  const Floats along = all(accumulate(size, add_along) / count);
  for (int at = 0; at < size; at += lanes) {
    const Floats value = standard(at);
    store_first(size - at, hn::MulAdd(load(gradient + at), value, load(weight_gradient + at)),
                weight_gradient + at);
    store_first(size - at, hn::NegMulAdd(value, along, weighted(at) - mean) * all(moments.scale),
                gradient + at);
  }
}

float cross_entropy(float* logits, int size, int label, float smoothing, float weight) {
  const auto count = static_cast<float>(size);
  float expected = logits[label];
  if (smoothing > 0) {
    const float sum = accumulate(size, [&](int at, Floats before) HWY_ATTR {
      return before + keep_first(size - at, load(logits + at));
    });
    expected += smoothing * (sum / count - expected);
  }
  const float highest = pad_and_find_highest(logits, size);
  const float total = exponentiate(logits, size, 1);
  const Floats share = all(weight / total);
  const Floats spread = all(-weight * smoothing / count);
  for (int at = 0; at < size; at += lanes) {
    store(hn::MulAdd(load(logits + at), share, spread), logits + at);
  }
  logits[label] -= weight * (1 - smoothing);
  return highest - expected + static_cast<float>(std::log(double{total}));
}

float sum_of_squares(const float* values, int size) {
  return accumulate<column_group>(size, [&](int at, Floats sum) HWY_ATTR {
    const Floats value = load(values + at);
    return hn::MulAdd(value, value, sum);
  });
}

void adam_update(const AdamStep& step, const AdamArrays& arrays, int size) {
  // A moment that is left to decay would become subnormal, which is slow on Intel.
  const auto flushed = [](Floats moment) HWY_ATTR {
    return hn::IfThenZeroElse(hn::Abs(moment) < all(1e-32F), moment);
  };
  const auto [scale, beta1, beta2, epsilon, step_size, root_scale, decay] = step;
  const auto [weights, gradients, means, squares] = arrays;
  for (int at = 0; at < size; at += lanes) {
    const Floats gradient = load(gradients + at) * all(scale);
    const Floats mean =
        flushed(hn::MulAdd(load(means + at), all(beta1), gradient * all(1 - beta1)));
    const Floats square =
        flushed(hn::MulAdd(load(squares + at), all(beta2), gradient * gradient * all(1 - beta2)));
    const Floats direction = mean / hn::MulAdd(hn::Sqrt(square), all(root_scale), all(epsilon));
    store(hn::NegMulAdd(direction, all(step_size), load(weights + at) * all(decay)), weights + at);
    store(all(0), gradients + at);
    store(mean, means + at);
    store(square, squares + at);
  }
}
