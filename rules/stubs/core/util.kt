package androidx.core.util

import android.util.LongSparseArray
import android.util.Size
import android.util.SparseArray
import android.util.SparseBooleanArray
import android.util.SparseIntArray

inline fun <T> SparseArray<T>.forEach(action: (Int, T) -> Unit): Unit
inline fun <T> LongSparseArray<T>.forEach(action: (Long, T) -> Unit): Unit
inline fun SparseBooleanArray.forEach(action: (Int, Boolean) -> Unit): Unit
inline fun SparseIntArray.forEach(action: (Int, Int) -> Unit): Unit
inline fun <T> SparseArray<T>.getOrElse(key: Int, defaultValue: () -> T): T
inline fun <T> SparseArray<T>.isEmpty(): Boolean
inline fun <T> SparseArray<T>.isNotEmpty(): Boolean
inline operator fun <T> SparseArray<T>.contains(key: Int): Boolean
val <T> SparseArray<T>.size: Int

inline operator fun Size.component1(): Int
inline operator fun Size.component2(): Int
inline operator fun <F, S> android.util.Pair<F, S>.component1(): F
inline operator fun <F, S> android.util.Pair<F, S>.component2(): S

fun interface Consumer<T> {
    fun accept(value: T): Unit
}
