#pragma once

/* Gets the `sycl::errc` of an asynchronous error. Meanwhile `candor_last_failure` has the rest. */
typedef void error_handler_callback(int err_code);
