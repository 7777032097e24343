package androidx.core.text

import android.text.Html
import android.text.Spannable
import android.text.SpannableStringBuilder
import android.text.Spanned
import android.text.SpannedString

inline fun buildSpannedString(builderAction: SpannableStringBuilder.() -> Unit): SpannedString
inline fun SpannableStringBuilder.inSpans(
    span: Any,
    builderAction: SpannableStringBuilder.() -> Unit,
): SpannableStringBuilder
inline fun SpannableStringBuilder.inSpans(
    vararg spans: Any,
    builderAction: SpannableStringBuilder.() -> Unit,
): SpannableStringBuilder
inline fun SpannableStringBuilder.backgroundColor(
    color: Int,
    builderAction: SpannableStringBuilder.() -> Unit,
): SpannableStringBuilder
inline fun SpannableStringBuilder.bold(builderAction: SpannableStringBuilder.() -> Unit): SpannableStringBuilder
inline fun SpannableStringBuilder.color(
    color: Int,
    builderAction: SpannableStringBuilder.() -> Unit,
): SpannableStringBuilder
inline fun SpannableStringBuilder.italic(builderAction: SpannableStringBuilder.() -> Unit): SpannableStringBuilder
inline fun SpannableStringBuilder.scale(
    proportion: Float,
    builderAction: SpannableStringBuilder.() -> Unit,
): SpannableStringBuilder
inline fun SpannableStringBuilder.strikeThrough(
    builderAction: SpannableStringBuilder.() -> Unit,
): SpannableStringBuilder
inline fun SpannableStringBuilder.underline(builderAction: SpannableStringBuilder.() -> Unit): SpannableStringBuilder

inline fun <reified T : Any> Spanned.getSpans(start: Int = TODO(), end: Int = TODO()): Array<out T>
inline fun Spannable.clearSpans(): Unit
inline operator fun Spannable.set(start: Int, end: Int, span: Any): Unit
inline fun CharSequence.isDigitsOnly(): Boolean
inline fun CharSequence.toSpannable(): Spannable
inline fun CharSequence.toSpanned(): Spanned
inline fun String.htmlEncode(): String
inline fun String.parseAsHtml(
    flags: Int = TODO(),
    imageGetter: Html.ImageGetter? = TODO(),
    tagHandler: Html.TagHandler? = TODO(),
): Spanned

object HtmlCompat {
    val FROM_HTML_MODE_COMPACT: Int
    val FROM_HTML_MODE_LEGACY: Int
    fun fromHtml(source: String, flags: Int): Spanned
    fun toHtml(text: Spanned, options: Int): String
}
