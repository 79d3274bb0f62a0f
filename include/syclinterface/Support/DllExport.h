#pragma once

/* Linux needs no mark on what a library exports. */
#define DPCTL_API
