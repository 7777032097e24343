package androidx.core.graphics

import android.graphics.Bitmap
import android.graphics.Canvas
import android.graphics.Matrix
import android.graphics.Path
import android.graphics.Rect
import android.graphics.RectF

inline fun createBitmap(width: Int, height: Int, config: Bitmap.Config = TODO()): Bitmap
inline fun Bitmap.applyCanvas(block: Canvas.() -> Unit): Bitmap
inline fun Bitmap.scale(width: Int, height: Int, filter: Boolean = TODO()): Bitmap
inline operator fun Bitmap.get(x: Int, y: Int): Int
inline operator fun Bitmap.set(x: Int, y: Int, color: Int): Unit

inline fun Canvas.withClip(clipRect: Rect, block: Canvas.() -> Unit): Unit
inline fun Canvas.withClip(clipRect: RectF, block: Canvas.() -> Unit): Unit
inline fun Canvas.withClip(clipPath: Path, block: Canvas.() -> Unit): Unit
inline fun Canvas.withClip(left: Int, top: Int, right: Int, bottom: Int, block: Canvas.() -> Unit): Unit
inline fun Canvas.withClip(left: Float, top: Float, right: Float, bottom: Float, block: Canvas.() -> Unit): Unit
inline fun Canvas.withMatrix(matrix: Matrix = TODO(), block: Canvas.() -> Unit): Unit
inline fun Canvas.withRotation(
    degrees: Float = TODO(),
    pivotX: Float = TODO(),
    pivotY: Float = TODO(),
    block: Canvas.() -> Unit,
): Unit
inline fun Canvas.withSave(block: Canvas.() -> Unit): Unit
inline fun Canvas.withScale(
    x: Float = TODO(),
    y: Float = TODO(),
    pivotX: Float = TODO(),
    pivotY: Float = TODO(),
    block: Canvas.() -> Unit,
): Unit
inline fun Canvas.withSkew(x: Float = TODO(), y: Float = TODO(), block: Canvas.() -> Unit): Unit
inline fun Canvas.withTranslation(x: Float = TODO(), y: Float = TODO(), block: Canvas.() -> Unit): Unit

val Int.alpha: Int
val Int.blue: Int
val Int.green: Int
val Int.red: Int
inline operator fun Int.component1(): Int
inline operator fun Int.component2(): Int
inline operator fun Int.component3(): Int
inline operator fun Int.component4(): Int
inline fun String.toColorInt(): Int
inline fun Rect.toRectF(): RectF
inline fun RectF.toRect(): Rect

object ColorUtils {
    fun blendARGB(color1: Int, color2: Int, ratio: Float): Int
    fun calculateContrast(foreground: Int, background: Int): Double
    fun calculateLuminance(color: Int): Double
    fun compositeColors(foreground: Int, background: Int): Int
    fun setAlphaComponent(color: Int, alpha: Int): Int
}

class Insets {
    val bottom: Int
    val left: Int
    val right: Int
    val top: Int

    companion object {
        val NONE: Insets
        fun of(left: Int, top: Int, right: Int, bottom: Int): Insets
    }
}
