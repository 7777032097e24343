package androidx.core.database

import android.database.Cursor

inline fun Cursor.getBlobOrNull(index: Int): ByteArray?
inline fun Cursor.getDoubleOrNull(index: Int): Double?
inline fun Cursor.getFloatOrNull(index: Int): Float?
inline fun Cursor.getIntOrNull(index: Int): Int?
inline fun Cursor.getLongOrNull(index: Int): Long?
inline fun Cursor.getShortOrNull(index: Int): Short?
inline fun Cursor.getStringOrNull(index: Int): String?
