package androidx.tracing

inline fun <T> trace(label: String, block: () -> T): T
inline fun <T> trace(lazyLabel: () -> String, block: () -> T): T
