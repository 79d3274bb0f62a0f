/* Why a function of the C interface (syclinterface/) has failed. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* The fields of `candor::Diagnostic`. No string is null; one that does not apply is empty. */
struct candor_failure {
  const char* function; /* that failed */
  const char* code;
  int errc;
  const char* message;
  const char* backend;
  const char* device;
  const char* kernel;
  long long native_number;
  const char* native_name;
  const char* text; /* all of it, for people */
  const char* json; /* all of it, with facts, fixes and causes */
};

/* This thread's latest failure, or null. Like errno, it stays when later calls succeed. It is valid until the thread's
 * next failure, or until it is cleared. */
const struct candor_failure* candor_last_failure(void);

/* Call it before a function whose result does not show a failure. */
void candor_clear_failure(void);

#ifdef __cplusplus
}
#endif
