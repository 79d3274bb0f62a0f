// Candor does not need these standard headers. DPC++'s <sycl/sycl.hpp> includes them, and programs have come to rely on
// that.
#pragma once

#include <algorithm>
#include <atomic>
#include <bitset>
#include <cassert>
#include <cfenv>
#include <cfloat>
#include <chrono>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <mutex>
#include <numeric>
#include <sstream>
#include <unordered_map>
