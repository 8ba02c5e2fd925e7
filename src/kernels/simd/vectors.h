// Vector types, and arithmetic whose bits do not depend on the vector width.
// Like all of this folder, it is included by instruction_set.cpp once for each instruction set.

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using IntTag = hn::RebindToSigned<FloatTag>;
using WordTag = hn::RebindToUnsigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Words = hn::Vec<WordTag>;
constexpr FloatTag floats;
constexpr IntTag ints;
constexpr WordTag words;
constexpr int lanes = hn::MaxLanes(floats);
constexpr float infinity = std::numeric_limits<float>::infinity();

HWY_INLINE Floats all(float value) {
  return hn::Set(floats, value);
}

HWY_INLINE Floats load(const float* from) {
  return hn::LoadU(floats, from);
}

template <typename Narrow>
HWY_INLINE Floats load(const Narrow* from) {
  return hn::PromoteTo(floats, hn::LoadU(hn::Rebind<Narrow, FloatTag>(), from));
}

HWY_INLINE void store(Floats values, float* to) {
  hn::StoreU(values, floats, to);
}

template <typename Narrow>
HWY_INLINE void store(Floats values, Narrow* to) {
  const hn::Rebind<Narrow, FloatTag> narrow;
  hn::StoreU(hn::DemoteTo(narrow, values), narrow, to);
}

/// `values`, with `filler` in the lanes from `count` on.
HWY_INLINE Floats keep_first(int count, Floats values, float filler = 0) {
  if (HWY_LIKELY(count >= lanes)) return values;
  return hn::IfThenElse(hn::FirstN(floats, std::max(count, 0)), values, all(filler));
}

/// Reads no more than `count` values, and has zeros after them.
HWY_INLINE Floats load_first(int count, const float* from) {
  if (HWY_LIKELY(count >= lanes)) return load(from);
  float spare[lanes] = {};
  for (int lane = 0; lane < count % lanes; ++lane) spare[lane] = from[lane];
  return load(spare);
}

/// Stores no more than `count` lanes.
HWY_INLINE void store_first(int count, Floats values, float* to) {
  if (HWY_LIKELY(count >= lanes)) return store(values, to);
  float spare[lanes];
  store(values, spare);
  for (int lane = 0; lane < count % lanes; ++lane) to[lane] = spare[lane];
}

HWY_INLINE float highest_lane(Floats values) {
  return hn::GetLane(hn::MaxOfLanes(floats, values));
}

template <typename Tag>
HWY_INLINE float add_halves(Tag tag, hn::Vec<Tag> values) {
  if constexpr (hn::MaxLanes(tag) == 1) {
    return hn::GetLane(values);
  } else {
#if HWY_TARGET != HWY_SCALAR
    const hn::Half<Tag> half;
    return add_halves(half, hn::LowerHalf(half, values) + hn::UpperHalf(half, values));
#endif
  }
}

/// The sum of `term(at, sum)` steps over `size` values. It keeps `Sums` partial sums and folds
/// them in halves, whatever the vector width. `term` must ignore the lanes past `size`.
template <int Sums = 16, typename Term>
HWY_INLINE float accumulate(int size, const Term& term) {
  constexpr int parts = Sums / lanes;
  Floats sums[parts];
#pragma GCC unroll 8
  for (Floats& sum : sums) sum = all(0);
  for (int at = 0; at < size; at += Sums) {
#pragma GCC unroll 8
    for (int part = 0; part < parts; ++part) sums[part] = term(at + part * lanes, sums[part]);
  }
#pragma GCC unroll 3
  for (int half = parts / 2; half > 0; half /= 2) {
#pragma GCC unroll 4
    for (int part = 0; part < half; ++part) sums[part] = sums[part] + sums[part + half];
  }
  return add_halves(floats, sums[0]);
}

template <std::size_t Count>
HWY_INLINE Floats polynomial(Floats x, const float (&highest_first)[Count]) {
  Floats value = all(highest_first[0]);
#pragma GCC unroll 8
  for (std::size_t power = 1; power < Count; ++power) {
    value = hn::MulAdd(value, x, all(highest_first[power]));
  }
  return value;
}

/// e^x for x <= 0, to about one unit in the last place. NaN stays NaN.
HWY_INLINE Floats exp_of_negative(Floats x) {
  // x = n ln 2 + r. Adding 1.5 * 2^23 rounds to n, and leaves n + 127 in the low bits.
  const Floats shifter = all(12582912.0F + 127);
  const Floats shifted = hn::MulAdd(x, all(1.44269504F), shifter);
  const Floats n = shifted - shifter;
  const Floats r = hn::MulAdd(n, all(2.12194440e-4F), hn::MulAdd(n, all(-0.693359375F), x));
  const Floats two_to_n = hn::BitCast(floats, hn::ShiftLeft<23>(hn::BitCast(ints, shifted)));
  constexpr float e_to_r[] = {
      0.00138146023F, 0.00836871564F, 0.041668389F, 0.166665211F, 0.49999994F, 1, 1};
  // The cut-off is high enough that no later product is subnormal, which is slow on Intel.
  return hn::IfThenZeroElse(x < all(-69), polynomial(r, e_to_r) * two_to_n);
}

/// x * sigmoid(gate)
HWY_INLINE Floats times_sigmoid(Floats x, Floats gate) {
  const Floats small = exp_of_negative(hn::Neg(hn::Abs(gate)));
  return x * hn::IfThenElse(gate < all(0), small, all(1)) / (small + all(1));
}

/// Phi(-|x|), with erfc from Abramowitz and Stegun 7.1.26 (error under 1.5e-7).
HWY_INLINE Floats normal_tail(Floats x) {
  const Floats t = all(1) / hn::MulAdd(hn::Abs(x), all(0.3275911F * 0.70710678F), all(1));
  constexpr float half_erfc[] = {1.061405429F / 2, -1.453152027F / 2, 1.421413741F / 2,
                                 -0.284496736F / 2, 0.254829592F / 2};
  return polynomial(t, half_erfc) * t * exp_of_negative(x * x * all(-0.5F));
}

constexpr float gelu_linear = 1.59576912F;
constexpr float gelu_cubic = 0.0713548163F;

/// 2u, since (1 + tanh(u)) / 2 = sigmoid(2u).
HWY_INLINE Floats gelu_tanh_gate(Floats x) {
  return x * hn::MulAdd(x * x, all(gelu_cubic), all(gelu_linear));
}

HWY_INLINE Floats activate(Activation activation, Floats x) {
  switch (activation) {
    case Activation::none:
      break;
    case Activation::relu:
      return hn::ZeroIfNegative(x);
    case Activation::gelu:  // x Phi(x)
      return hn::NegMulAdd(hn::Abs(x), normal_tail(x), hn::ZeroIfNegative(x));
    case Activation::gelu_tanh:
      return times_sigmoid(x, gelu_tanh_gate(x));
    case Activation::silu:
      return times_sigmoid(x, x);
  }
  return x;
}
