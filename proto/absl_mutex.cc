// In a debug build or under ThreadSanitizer, gRPC's headers call this function of Abseil's, which a
// release build of Abseil does not export.

#include <absl/synchronization/mutex.h>

#if (!defined(NDEBUG) || defined(ABSL_HAVE_THREAD_SANITIZER)) && \
    ABSL_LTS_RELEASE_VERSION >= 20240116
[[gnu::weak]] void absl::Mutex::Dtor() {}
#endif
