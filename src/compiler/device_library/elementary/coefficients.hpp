// Minimax polynomials, with the highest coefficient first. scripts/fit-polynomials writes this file.
#pragma once

namespace candor::device_library::coefficients {

/// 2^x = 1 + x P(x)
template <class T> extern const T exp2[];
/// From -0.501 to 0.501, the error is 2^-28.9.
template <>
inline constexpr float exp2<float>[] = {0x1.41f9f2p-13, 0x1.5f4006p-10, 0x1.3b2d54p-7,
                                        0x1.c6aee6p-5,  0x1.ebfbdcp-3,  0x1.62e43p-1};
/// From -0.501 to 0.501, the error is 2^-58.0.
template <>
inline constexpr double exp2<double>[] = {0x1.e79a3dffec763p-32, 0x1.e61ca103800a1p-28, 0x1.b5267f9837787p-24,
                                          0x1.62bfc6e4f41bap-20, 0x1.ffcbfba753a6p-17,  0x1.4309130f1d484p-13,
                                          0x1.5d87fe78ce10cp-10, 0x1.3b2ab6fb9ffdep-7,  0x1.c6b08d7049fe3p-5,
                                          0x1.ebfbdff82c5a5p-3,  0x1.62e42fefa39efp-1};

/// e^x - 1 = x + x^2 P(x)
template <class T> extern const T expm1[];
/// From -0.347 to 0.347, the error is 2^-26.2.
template <>
inline constexpr float expm1<float>[] = {0x1.6beb4ap-10, 0x1.122812p-7, 0x1.555676p-5, 0x1.5554bp-3, 0x1.fffffep-2};
/// From -0.347 to 0.347, the error is 2^-55.6.
template <>
inline constexpr double expm1<double>[] = {
    0x1.ae6ba2671b125p-26, 0x1.28a24c4e93cc3p-22, 0x1.71de88623d55fp-19, 0x1.a019a707c1237p-16, 0x1.a01a0174cb0fep-13,
    0x1.6c16c17efc056p-10, 0x1.11111111190cap-7,  0x1.5555555552243p-5,  0x1.5555555555539p-3,  0x1.0000000000005p-1};

/// log(1 + x) = x + x^2 P(x)
template <class T> extern const T log1p[];
/// From -0.293 to 0.414, the error is 2^-25.0.
template <>
inline constexpr float log1p<float>[] = {0x1.65dcdep-4, -0x1.250fc8p-3, 0x1.318676p-3, -0x1.535be2p-3,
                                         0x1.98d284p-3, -0x1.0004ap-2,  0x1.5556f4p-2, -0x1.fffffap-2};

/// atanh s = s + s^3 P(s^2)
template <class T> extern const T atanh[];
/// From 0 to 0.0294, the error is 2^-37.6.
template <> inline constexpr float atanh<float>[] = {0x1.e2f6cap-4, 0x1.2438d4p-3, 0x1.999a7ap-3, 0x1.555554p-2};
/// From 0 to 0.0294, the error is 2^-59.5.
template <>
inline constexpr double atanh<double>[] = {0x1.2f05f24d21d2p-4,  0x1.39a1ad6affc28p-4, 0x1.74663f630bccp-4,
                                           0x1.c71c52073a673p-4, 0x1.24924941f37aap-3, 0x1.999999997fd94p-3,
                                           0x1.5555555555592p-2};

/// atanh s = s + s^3 / 3 + s^5 P(s^2)
template <class T> extern const T atanh_tail[];
/// From 0 to 0.0294, the error is 2^-66.3.
template <>
inline constexpr double atanh_tail<double>[] = {0x1.0e42d9bf6d1acp-4, 0x1.0f7fe50ac13c2p-4, 0x1.3b1eec3957925p-4,
                                                0x1.745ce9e26efedp-4, 0x1.c71c722d68dedp-4, 0x1.2492492457d41p-3,
                                                0x1.9999999999b3p-3};

/// sin x = x + x^3 P(x^2)
template <class T> extern const T sin[];
/// From 0 to 0.629, the error is 2^-27.9.
template <> inline constexpr float sin<float>[] = {-0x1.9920f6p-13, 0x1.1106d6p-7, -0x1.555544p-3};
/// From 0 to 0.629, the error is 2^-57.7.
template <>
inline constexpr double sin<double>[] = {0x1.5d7d70c6dc416p-33,  -0x1.ae5e1c646c106p-26, 0x1.71de351a2553fp-19,
                                         -0x1.a01a019ba6984p-13, 0x1.111111110f52ap-7,   -0x1.5555555555547p-3};

/// cos x = 1 - x^2 / 2 + x^4 P(x^2)
template <class T> extern const T cos[];
/// From 0 to 0.629, the error is 2^-32.9.
template <> inline constexpr float cos<float>[] = {0x1.99cbacp-16, -0x1.6c0bc6p-10, 0x1.55554ap-5};
/// From 0 to 0.629, the error is 2^-63.7.
template <>
inline constexpr double cos<double>[] = {-0x1.8f902f77802a8p-37, 0x1.1ee9b0cb30f98p-29,  -0x1.27e4f7b258a74p-22,
                                         0x1.a01a019c3772ep-16,  -0x1.6c16c16c14c8cp-10, 0x1.5555555555549p-5};

/// asin x = x + x^3 P(x^2)
template <class T> extern const T asin[];
/// From 0 to 0.25, the error is 2^-27.6.
template <>
inline constexpr float asin<float>[] = {0x1.596a42p-5, 0x1.8c2bbp-6, 0x1.747deep-5, 0x1.3301e8p-4, 0x1.5555c8p-3};
/// From 0 to 0.25, the error is 2^-55.9.
template <>
inline constexpr double asin<double>[] = {0x1.056bf561ada53p-5, -0x1.09cec3bf6cc47p-6, 0x1.3ff1c62fda6dfp-6,
                                          0x1.abd3be3c552e5p-8, 0x1.8ec2752260d2ep-7,  0x1.c6fdd772bd0bep-7,
                                          0x1.1c6be078e3304p-6, 0x1.6e89f455d4684p-6,  0x1.f1c72c37f99cep-6,
                                          0x1.6db6db427de1dp-5, 0x1.333333336e7a5p-4,  0x1.555555555539p-3};

/// atan x = x + x^3 P(x^2)
template <class T> extern const T atan[];
/// From 0 to 1, the error is 2^-25.8.
template <>
inline constexpr float atan<float>[] = {0x1.7ed5b6p-9, -0x1.0c2db8p-6, 0x1.61ff14p-5, -0x1.35573p-4,
                                        0x1.b4e15ep-4, -0x1.230ae2p-3, 0x1.9978f4p-3, -0x1.5554dcp-2};
/// From 0 to 1, the error is 2^-55.0.
template <>
inline constexpr double atan<double>[] = {
    -0x1.53e2f2fa72fd8p-16, 0x1.d3b78955f63abp-13, -0x1.3128382c601d9p-10, 0x1.f969ee69a7318p-9, -0x1.2cf60ddce9fc1p-7,
    0x1.162b49e25b0eep-6,   -0x1.a725ab010c3d8p-6, 0x1.171575e5bfe3fp-5,   -0x1.4f44e3c351fep-5, 0x1.7ee3d8c0ee4d4p-5,
    -0x1.ad32af8acef66p-5,  0x1.e17814334c977p-5,  -0x1.11089cb1c38dcp-4,  0x1.3b12b2dc5350bp-4, -0x1.745d022fa3752p-4,
    0x1.c71c709dffbd3p-4,   -0x1.2492491fa1794p-3, 0x1.99999999840d4p-3,   -0x1.555555555544cp-2};

/// sinh x = x + x^3 P(x^2)
template <class T> extern const T sinh[];
/// From 0 to 1, the error is 2^-25.3.
template <> inline constexpr float sinh<float>[] = {0x1.ab3c2ap-13, 0x1.10f77ep-7, 0x1.555598p-3};
/// From 0 to 1, the error is 2^-63.3.
template <>
inline constexpr double sinh<double>[] = {0x1.b4c7547dd611fp-41, 0x1.611a563201338p-33, 0x1.ae64671ae3ef6p-26,
                                          0x1.71de3a465b625p-19, 0x1.a01a01a028997p-13, 0x1.11111111110a6p-7,
                                          0x1.5555555555556p-3};

/// tanh x = x + x^3 P(x^2)
template <class T> extern const T tanh[];
/// From 0 to 0.36, the error is 2^-28.4.
template <>
inline constexpr float tanh<float>[] = {-0x1.8258a2p-8, 0x1.54b8bp-6, -0x1.b898ep-5, 0x1.1109aep-3, -0x1.55553ep-2};

/// erf x = x + x P(x^2)
template <class T> extern const T erf[];
/// From 0 to 1, the error is 2^-24.6.
template <>
inline constexpr float erf<float>[] = {-0x1.274036p-11, 0x1.4246fcp-8,  -0x1.b5a364p-6,
                                       0x1.ce0944p-4,   -0x1.812674p-2, 0x1.06eba2p-3};
/// From 0 to 1, the error is 2^-56.9.
template <>
inline constexpr double erf<double>[] = {-0x1.abae7a2be7d22p-31, 0x1.d71b1e3182f98p-27,  -0x1.5c0728e44adbep-23,
                                         0x1.b97fd42017cabp-20,  -0x1.f4ca4d7515aa8p-17, 0x1.f9a2baa9476fbp-14,
                                         -0x1.c02db03dd9034p-11, 0x1.565bccf92b34ap-8,   -0x1.b82ce311fa93dp-6,
                                         0x1.ce2f21a040d16p-4,   -0x1.812746b0379bdp-2,  0x1.06eba8214db68p-3};

/// erf(x + 2) = 1 - 2^P(x)
template <class T> extern const T erf_tail[];
/// From -1 to 2, the error is 2^-25.9.
template <>
inline constexpr float erf_tail<float>[] = {-0x1.b59f1ap-10, 0x1.343638p-8,  -0x1.8471c4p-6,
                                            -0x1.5521dap+0,  -0x1.97f002p+2, -0x1.ef5bbcp+2};
/// From -1 to 4, the error is 2^-57.0.
template <>
inline constexpr double erf_tail<double>[] = {-0x1.f45f826ad95d2p-38, 0x1.d4917e42c5764p-35,  -0x1.c5fe63e90f506p-34,
                                              -0x1.99e5a66e9422bp-32, 0x1.02c96e514f162p-28,  -0x1.5aa9425df7e5dp-26,
                                              0x1.657ef55dc7ff1p-24,  -0x1.0c438cd2c15fcp-22, 0x1.3b976ff31fed7p-22,
                                              0x1.7a0345dd32b48p-19,  -0x1.f530158db3857p-16, 0x1.99629fb4ddf8p-13,
                                              -0x1.14fd2b26574cbp-10, 0x1.519c099b64b91p-8,   -0x1.85301a3625af3p-6,
                                              -0x1.552b38b7826b3p+0,  -0x1.97f093d6590d4p+2,  -0x1.ef5bbc912e9dep+2};

/// erfc x = e^(-x^2) P(t) / (x + 3), with t = (x - 3) / (x + 3)
template <class T> extern const T erfc[];
/// From -0.715 to 0.545, the error is 2^-26.0.
template <>
inline constexpr float erfc<float>[] = {-0x1.2c4af2p-12, 0x1.74d0a6p-9, -0x1.6184d8p-10, -0x1.b6bf9ap-6, 0x1.e9afb8p-4,
                                        -0x1.3dec7p-2,   0x1.2e323ap-1, -0x1.c44c42p-1,  0x1.12f21ep+0};
/// From -0.715 to 0.803, the error is 2^-53.6.
template <>
inline constexpr double erfc<double>[] = {
    0x1.6a9f04da0f81dp-26, 0x1.7cdbcd9326955p-25,  -0x1.937be3ceab3e5p-23, -0x1.b7d15348c3b17p-22,
    0x1.01e5058762063p-20, 0x1.73a876bb3d7d1p-19,  -0x1.3d70fcd81fc23p-18, -0x1.252618b73860ep-16,
    0x1.fde615d5c8a13p-16, 0x1.c3262b6dd2695p-14,  -0x1.2238b0f2cc7a6p-12, -0x1.1f78e704a93e4p-11,
    0x1.8dae3912a76ccp-9,  -0x1.3dd3e6c556955p-10, -0x1.b78993d495c24p-6,  0x1.e995f11b080c6p-4,
    -0x1.3deb21415ebbbp-2, 0x1.2e326945de348p-1,   -0x1.c44c471baa366p-1,  0x1.12f21ddd9f5e1p+0};

/// lgamma(v + 3/2) = (v + 1/2) (v - 1/2) P(v)
template <class T> extern const T lgamma[];
/// From -0.5 to 0.5, the error is 2^-25.3.
template <>
inline constexpr float lgamma<float>[] = {0x1.410db2p-9,  -0x1.047b5p-8, 0x1.5cf4d4p-8,  -0x1.2ff014p-7, 0x1.136324p-6,
                                          -0x1.009114p-5, 0x1.01af02p-4, -0x1.2aeceap-3, 0x1.eeb95cp-2};
/// From -0.5 to 0.5, the error is 2^-54.3.
template <>
inline constexpr double lgamma<double>[] = {
    -0x1.37963ded4fae9p-16, 0x1.dbd9e9bf2367fp-16, -0x1.679fe365e77b4p-16, 0x1.254c2e4845515p-15,
    -0x1.1d0f39c4af09dp-14, 0x1.c3d73d95c3836p-14, -0x1.6181770929c3ap-13, 0x1.1c0d0844a0115p-12,
    -0x1.cb507a758ebd6p-12, 0x1.7510b320819ep-11,  -0x1.313e5131eb81dp-10, 0x1.f814855148b4ap-10,
    -0x1.a5035383f3b8fp-9,  0x1.64f066cfc43dbp-8,  -0x1.34dbda127287fp-7,  0x1.13342351dabe2p-6,
    -0x1.007aa83cefb45p-5,  0x1.01af62a292ebcp-4,  -0x1.2aed059bd6084p-3,  0x1.eeb95b094c191p-2};

/// lgamma x = (x - 1/2) log x - x + log(2 pi) / 2 + P(1 / x^2) / x
template <class T> extern const T stirling[];
/// From 0 to 0.111, the error is 2^-28.2.
template <> inline constexpr float stirling<float>[] = {0x1.6d475cp-11, -0x1.6b6d46p-9, 0x1.555544p-4};
/// From 0 to 0.111, the error is 2^-52.3.
template <>
inline constexpr double stirling<double>[] = {0x1.df93c015a0c77p-7,   -0x1.753ad9f87ff21p-7, 0x1.3f8a7364864fep-8,
                                              -0x1.df22d495249b5p-10, 0x1.b787004bac70fp-11, -0x1.3808d42f8c9c4p-11,
                                              0x1.a019de6eab05fp-11,  -0x1.6c16c15ebfe6dp-9, 0x1.555555555525ap-4};

} // namespace candor::device_library::coefficients
