package androidx.annotation

import kotlin.reflect.KClass

annotation class AnyThread
annotation class BinderThread
annotation class MainThread
annotation class UiThread
annotation class WorkerThread
annotation class GuardedBy(val value: String)

annotation class CallSuper
annotation class CheckResult(val suggest: String = TODO())
annotation class Discouraged(val message: String)
annotation class Keep
annotation class NonNull
annotation class Nullable
annotation class OptIn(vararg val markerClass: KClass<out Annotation>)

annotation class RestrictTo(vararg val value: Scope) {
    enum class Scope { LIBRARY, LIBRARY_GROUP, LIBRARY_GROUP_PREFIX, SUBCLASSES, TESTS }
}

annotation class VisibleForTesting(val otherwise: Int = TODO()) {
    companion object {
        val NONE: Int
        val PACKAGE_PRIVATE: Int
        val PRIVATE: Int
        val PROTECTED: Int
    }
}

annotation class ChecksSdkIntAtLeast(
    val api: Int = TODO(),
    val codename: String = TODO(),
    val parameter: Int = TODO(),
    val lambda: Int = TODO(),
)
annotation class RequiresApi(val value: Int = TODO(), val api: Int = TODO())
annotation class RequiresPermission(
    val value: String = TODO(),
    val allOf: Array<String> = TODO(),
    val anyOf: Array<String> = TODO(),
    val conditional: Boolean = TODO(),
)

annotation class FloatRange(
    val from: Double = TODO(),
    val to: Double = TODO(),
    val fromInclusive: Boolean = TODO(),
    val toInclusive: Boolean = TODO(),
)
annotation class IntRange(val from: Long = TODO(), val to: Long = TODO())
annotation class IntDef(vararg val value: Int, val flag: Boolean = TODO(), val open: Boolean = TODO())
annotation class StringDef(vararg val value: String, val open: Boolean = TODO())
annotation class ColorInt
annotation class Px

annotation class AnimRes
annotation class ArrayRes
annotation class AttrRes
annotation class ColorRes
annotation class DimenRes
annotation class DrawableRes
annotation class FontRes
annotation class IdRes
annotation class LayoutRes
annotation class MenuRes
annotation class PluralsRes
annotation class RawRes
annotation class StringRes
annotation class StyleRes
annotation class XmlRes
