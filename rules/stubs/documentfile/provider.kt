package androidx.documentfile.provider

import android.content.Context
import android.net.Uri
import java.io.File

abstract class DocumentFile {
    val isDirectory: Boolean
    val isFile: Boolean
    val name: String?
    val parentFile: DocumentFile?
    val type: String?
    val uri: Uri
    fun canRead(): Boolean
    fun canWrite(): Boolean
    fun createDirectory(displayName: String): DocumentFile?
    fun createFile(mimeType: String, displayName: String): DocumentFile?
    fun delete(): Boolean
    fun exists(): Boolean
    fun findFile(displayName: String): DocumentFile?
    fun lastModified(): Long
    fun length(): Long
    fun listFiles(): Array<DocumentFile>
    fun renameTo(displayName: String): Boolean

    companion object {
        fun fromFile(file: File): DocumentFile
        fun fromSingleUri(context: Context, singleUri: Uri): DocumentFile?
        fun fromTreeUri(context: Context, treeUri: Uri): DocumentFile?
        fun isDocumentUri(context: Context, uri: Uri?): Boolean
    }
}
