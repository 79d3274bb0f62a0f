// Programs define everyday words as macros, as in `-DN=1024` or `#define Real float`, and the headers use some of those
// words as names. <sycl/sycl.hpp> includes this first, which hides such macros, and ends with
// CANDOR_RESTORE_USER_MACROS.
#pragma once

// clang-format off
#define CANDOR_EVERYDAY_WORDS(X) \
  X(A) X(B) X(C) X(D) X(E) X(F) X(G) X(H) X(K) X(L) X(M) X(N) X(O) X(P) X(S) X(T) X(U) X(V) X(W) X(Access) X(All) \
  X(Axis) X(Bit) X(Body) X(Bound) X(Buffer) X(Byte) X(Bytes) X(Char) X(Cols) X(Columns) X(Count) X(Depth) X(Element) \
  X(End) X(First) X(Flag) X(Function) X(Group) X(High) X(Index) X(Kernel) X(Key) X(Kind) X(Lanes) X(Last) X(Layout) \
  X(Left) X(Low) X(Mode) X(Name) X(Offset) X(Op) X(Pack) X(Pointer) X(Position) X(Range) X(Rank) X(Real) X(Result) \
  X(Right) X(Rows) X(Scope) X(Size) X(Space) X(State) X(Step) X(Sum) X(Tag) X(Task) X(Type) X(Use) X(Value) X(Vec) \
  X(Vector) X(Word) X(depth) X(input) X(ldg) X(one) X(output) X(pi) X(real) X(run) X(square) X(tile) X(zero)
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
#undef Access
#undef All
#undef Axis
#undef Bit
#undef Body
#undef Bound
#undef Buffer
#undef Byte
#undef Bytes
#undef Char
#undef Cols
#undef Columns
#undef Count
#undef Depth
#undef Element
#undef End
#undef First
#undef Flag
#undef Function
#undef Group
#undef High
#undef Index
#undef Kernel
#undef Key
#undef Kind
#undef Lanes
#undef Last
#undef Layout
#undef Left
#undef Low
#undef Mode
#undef Name
#undef Offset
#undef Op
#undef Pack
#undef Pointer
#undef Position
#undef Range
#undef Rank
#undef Real
#undef Result
#undef Right
#undef Rows
#undef Scope
#undef Size
#undef Space
#undef State
#undef Step
#undef Sum
#undef Tag
#undef Task
#undef Type
#undef Use
#undef Value
#undef Vec
#undef Vector
#undef Word
#undef depth
#undef input
#undef ldg
#undef one
#undef output
#undef pi
#undef real
#undef run
#undef square
#undef tile
#undef zero
