package com.hippo.unifile

import android.content.Context
import android.content.res.AssetManager
import android.net.Uri
import java.io.File
import java.io.InputStream
import java.io.OutputStream

abstract class UniFile {
    val filePath: String?
    val isDirectory: Boolean
    val isFile: Boolean
    val name: String?
    val parentFile: UniFile?
    val type: String?
    val uri: Uri
    fun canRead(): Boolean
    fun canWrite(): Boolean
    fun createDirectory(displayName: String?): UniFile?
    fun createFile(displayName: String?): UniFile?
    fun createRandomAccessFile(mode: String): UniRandomAccessFile
    fun delete(): Boolean
    fun exists(): Boolean
    fun findFile(displayName: String?): UniFile?
    fun findFile(displayName: String?, ignoreCase: Boolean): UniFile?
    fun lastModified(): Long
    fun length(): Long
    fun listFiles(): Array<UniFile>?
    fun listFiles(filter: FilenameFilter?): Array<UniFile>?
    fun openInputStream(): InputStream
    fun openOutputStream(): OutputStream
    fun openOutputStream(append: Boolean): OutputStream
    fun renameTo(displayName: String?): Boolean

    companion object {
        fun fromAsset(assetManager: AssetManager, filename: String): UniFile?
        fun fromFile(file: File?): UniFile?
        fun fromUri(context: Context, uri: Uri?): UniFile?
    }
}

fun interface FilenameFilter {
    fun accept(dir: UniFile, filename: String): Boolean
}

interface UniRandomAccessFile
