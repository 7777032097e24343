package androidx.core.view

import android.graphics.Bitmap
import android.view.Menu
import android.view.MenuInflater
import android.view.MenuItem
import android.view.View
import android.view.ViewGroup
import android.view.Window
import androidx.core.graphics.Insets
import androidx.lifecycle.Lifecycle
import androidx.lifecycle.LifecycleOwner

var View.isGone: Boolean
var View.isInvisible: Boolean
var View.isVisible: Boolean
val View.marginBottom: Int
val View.marginEnd: Int
val View.marginLeft: Int
val View.marginRight: Int
val View.marginStart: Int
val View.marginTop: Int
inline fun View.doOnAttach(crossinline action: (View) -> Unit): Unit
inline fun View.doOnDetach(crossinline action: (View) -> Unit): Unit
inline fun View.doOnLayout(crossinline action: (View) -> Unit): Unit
inline fun View.doOnNextLayout(crossinline action: (View) -> Unit): Unit
inline fun View.doOnPreDraw(crossinline action: (View) -> Unit): OneShotPreDrawListener
inline fun View.postDelayed(delayInMillis: Long, crossinline action: () -> Unit): Runnable
fun View.drawToBitmap(config: Bitmap.Config = TODO()): Bitmap
inline fun View.setPadding(size: Int): Unit
inline fun View.updatePadding(left: Int = TODO(), top: Int = TODO(), right: Int = TODO(), bottom: Int = TODO()): Unit
inline fun View.updatePaddingRelative(
    start: Int = TODO(),
    top: Int = TODO(),
    end: Int = TODO(),
    bottom: Int = TODO(),
): Unit
inline fun View.updateLayoutParams(block: ViewGroup.LayoutParams.() -> Unit): Unit
inline fun <reified T : ViewGroup.LayoutParams> View.updateLayoutParams(block: T.() -> Unit): Unit
inline fun ViewGroup.MarginLayoutParams.updateMargins(
    left: Int = TODO(),
    top: Int = TODO(),
    right: Int = TODO(),
    bottom: Int = TODO(),
): Unit

val ViewGroup.children: Sequence<View>
val ViewGroup.descendants: Sequence<View>
val ViewGroup.size: Int
operator fun ViewGroup.get(index: Int): View
operator fun ViewGroup.iterator(): MutableIterator<View>
inline fun ViewGroup.forEach(action: (View) -> Unit): Unit
inline fun ViewGroup.forEachIndexed(action: (Int, View) -> Unit): Unit
inline fun ViewGroup.isEmpty(): Boolean
inline fun ViewGroup.isNotEmpty(): Boolean

val Menu.children: Sequence<MenuItem>
inline operator fun Menu.get(index: Int): MenuItem
inline fun Menu.forEach(action: (MenuItem) -> Unit): Unit
inline fun Menu.forEachIndexed(action: (Int, MenuItem) -> Unit): Unit

class OneShotPreDrawListener {
    fun removeListener(): Unit
}

interface MenuHost {
    fun addMenuProvider(provider: MenuProvider): Unit
    fun addMenuProvider(provider: MenuProvider, owner: LifecycleOwner): Unit
    fun addMenuProvider(provider: MenuProvider, owner: LifecycleOwner, state: Lifecycle.State): Unit
    fun invalidateMenu(): Unit
    fun removeMenuProvider(provider: MenuProvider): Unit
}

interface MenuProvider {
    fun onCreateMenu(menu: Menu, menuInflater: MenuInflater): Unit
    fun onMenuClosed(menu: Menu): Unit
    fun onMenuItemSelected(menuItem: MenuItem): Boolean
    fun onPrepareMenu(menu: Menu): Unit
}

fun interface OnApplyWindowInsetsListener {
    fun onApplyWindowInsets(v: View, insets: WindowInsetsCompat): WindowInsetsCompat
}

object ViewCompat {
    fun dispatchApplyWindowInsets(view: View, insets: WindowInsetsCompat): WindowInsetsCompat
    fun getRootWindowInsets(view: View): WindowInsetsCompat?
    fun requestApplyInsets(view: View): Unit
    fun setNestedScrollingEnabled(view: View, enabled: Boolean): Unit
    fun setOnApplyWindowInsetsListener(view: View, listener: OnApplyWindowInsetsListener?): Unit
    fun setTransitionName(view: View, transitionName: String?): Unit
}

object WindowCompat {
    fun getInsetsController(window: Window, view: View): WindowInsetsControllerCompat
    fun setDecorFitsSystemWindows(window: Window, decorFitsSystemWindows: Boolean): Unit
}

class WindowInsetsCompat {
    fun getInsets(typeMask: Int): Insets
    fun getInsetsIgnoringVisibility(typeMask: Int): Insets
    fun isVisible(typeMask: Int): Boolean

    object Type {
        fun displayCutout(): Int
        fun ime(): Int
        fun navigationBars(): Int
        fun statusBars(): Int
        fun systemBars(): Int
    }

    companion object {
        val CONSUMED: WindowInsetsCompat
    }
}

class WindowInsetsControllerCompat(window: Window, view: View) {
    var isAppearanceLightNavigationBars: Boolean
    var isAppearanceLightStatusBars: Boolean
    var systemBarsBehavior: Int
    fun hide(types: Int): Unit
    fun show(types: Int): Unit

    companion object {
        val BEHAVIOR_DEFAULT: Int
        val BEHAVIOR_SHOW_TRANSIENT_BARS_BY_SWIPE: Int
    }
}
