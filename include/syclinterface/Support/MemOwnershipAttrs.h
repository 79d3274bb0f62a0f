/* These only document who owns what. An unmarked parameter stays the caller's. */
#pragma once

#define __dpctl_give /* the caller has to delete the result */
#define __dpctl_take /* the function deletes the argument */
#define __dpctl_keep
#define __dpctl_null
