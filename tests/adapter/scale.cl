kernel void scale(global int* cells, int factor) { cells[get_global_id(0)] *= factor; }
