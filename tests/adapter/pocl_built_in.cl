// PoCL compiles its built-in kernels from a file that its packages leave out. The tests' copy of Debian's gets this one instead.
kernel void pocl_add_i8(global const char* a, global const char* b, global char* sum) {
  sum[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)];
}
