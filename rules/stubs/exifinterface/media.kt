package androidx.exifinterface.media

import java.io.File
import java.io.FileDescriptor
import java.io.InputStream

open class ExifInterface {
    constructor(file: File)
    constructor(filename: String)
    constructor(fileDescriptor: FileDescriptor)
    constructor(inputStream: InputStream)

    val isFlipped: Boolean
    val rotationDegrees: Int
    fun getAttribute(tag: String): String?
    fun getAttributeInt(tag: String, defaultValue: Int): Int
    fun saveAttributes(): Unit
    fun setAttribute(tag: String, value: String?): Unit

    companion object {
        val ORIENTATION_NORMAL: Int
        val ORIENTATION_ROTATE_180: Int
        val ORIENTATION_ROTATE_270: Int
        val ORIENTATION_ROTATE_90: Int
        val ORIENTATION_UNDEFINED: Int
        val TAG_ORIENTATION: String
    }
}
