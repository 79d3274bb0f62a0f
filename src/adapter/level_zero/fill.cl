// Sets `count` aligned words of 2, 4, 8 or 16 bytes to the start of `word`.
kernel void fill_words(global void* to, uint4 word, uint word_bytes, uint count) {
  const size_t i = get_global_id(0);
  if (i >= count) return;
  if (word_bytes == 2) ((global ushort*)to)[i] = (ushort)word.x;
  if (word_bytes == 4) ((global uint*)to)[i] = word.x;
  if (word_bytes == 8) ((global uint2*)to)[i] = word.xy;
  if (word_bytes == 16) ((global uint4*)to)[i] = word;
}
