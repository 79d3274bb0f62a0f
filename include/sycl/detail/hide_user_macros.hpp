// Programs define everyday words as macros, as in `-DN=1024` or `#define Real float`, and the headers use some of those
// words as names. <sycl/sycl.hpp> includes this first, which hides such macros, and ends with
// CANDOR_RESTORE_USER_MACROS.
#pragma once

// clang-format off
#define CANDOR_EVERYDAY_WORDS(X) \
  X(A) X(B) X(C) X(D) X(E) X(F) X(G) X(H) X(K) X(L) X(M) X(N) X(O) X(P) X(S) X(T) X(U) X(V) X(W) X(Axis) X(Bit) \
  X(Body) X(Buffer) X(Byte) X(Bytes) X(Char) X(Count) X(Element) X(End) X(First) X(Flag) X(Index) X(Key) X(Kind) \
  X(Mode) X(Name) X(Offset) X(Pointer) X(Position) X(Rank) X(Real) X(Result) X(Size) X(State) X(Step) X(Tag) \
  X(Value) X(Vec) X(Vector) X(Word) X(ldg) X(one) X(pi) X(real) X(square) X(zero)
// clang-format on

#define CANDOR_PRAGMA(text) _Pragma(#text)
#define CANDOR_PUSH_MACRO(word) CANDOR_PRAGMA(push_macro(#word))
#define CANDOR_POP_MACRO(word) CANDOR_PRAGMA(pop_macro(#word))
#define CANDOR_RESTORE_USER_MACROS CANDOR_EVERYDAY_WORDS(CANDOR_POP_MACRO)

CANDOR_EVERYDAY_WORDS(CANDOR_PUSH_MACRO)

// A macro cannot expand to `#undef`, so the words are listed again.
#undef A
#undef B
#undef C
#undef D
#undef E
#undef F
#undef G
#undef H
#undef K
#undef L
#undef M
#undef N
#undef O
#undef P
#undef S
#undef T
#undef U
#undef V
#undef W
#undef Axis
#undef Bit
#undef Body
#undef Buffer
#undef Byte
#undef Bytes
#undef Char
#undef Count
#undef Element
#undef End
#undef First
#undef Flag
#undef Index
#undef Key
#undef Kind
#undef Mode
#undef Name
#undef Offset
#undef Pointer
#undef Position
#undef Rank
#undef Real
#undef Result
#undef Size
#undef State
#undef Step
#undef Tag
#undef Value
#undef Vec
#undef Vector
#undef Word
#undef ldg
#undef one
#undef pi
#undef real
#undef square
#undef zero
