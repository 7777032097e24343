package androidx.fragment.app

import android.app.Dialog
import android.content.ComponentCallbacks
import android.content.Context
import android.content.DialogInterface
import android.content.Intent
import android.content.res.Configuration
import android.content.res.Resources
import android.os.Bundle
import android.util.AttributeSet
import android.view.LayoutInflater
import android.view.Menu
import android.view.MenuInflater
import android.view.MenuItem
import android.view.View
import android.view.ViewGroup
import android.widget.FrameLayout
import androidx.activity.ComponentActivity
import androidx.activity.result.ActivityResultCaller
import androidx.annotation.MainThread
import androidx.lifecycle.LifecycleOwner
import androidx.lifecycle.ViewModel
import androidx.lifecycle.ViewModelProvider
import androidx.lifecycle.ViewModelStoreOwner
import androidx.lifecycle.viewmodel.CreationExtras
import androidx.savedstate.SavedStateRegistryOwner

open class Fragment(
    contentLayoutId: Int = TODO(),
) : ActivityResultCaller, ComponentCallbacks, LifecycleOwner, SavedStateRegistryOwner, ViewModelStoreOwner {
    val activity: FragmentActivity?
    var arguments: Bundle?
    val childFragmentManager: FragmentManager
    open val context: Context?
    val id: Int
    val isAdded: Boolean
    val isDetached: Boolean
    val isHidden: Boolean
    val isRemoving: Boolean
    val isResumed: Boolean
    val isStateSaved: Boolean
    val isVisible: Boolean
    val layoutInflater: LayoutInflater
    val parentFragment: Fragment?
    val parentFragmentManager: FragmentManager
    val resources: Resources
    val tag: String?
    open val view: View?
    val viewLifecycleOwner: LifecycleOwner

    fun getString(resId: Int): String
    fun getString(resId: Int, vararg formatArgs: Any?): String
    fun getText(resId: Int): CharSequence
    fun requireActivity(): FragmentActivity
    fun requireArguments(): Bundle
    fun requireContext(): Context
    fun requireParentFragment(): Fragment
    fun requireView(): View
    open fun setHasOptionsMenu(hasMenu: Boolean): Unit
    open fun shouldShowRequestPermissionRationale(permission: String): Boolean
    open fun startActivity(intent: Intent, options: Bundle? = TODO()): Unit
    open fun startActivityForResult(intent: Intent, requestCode: Int, options: Bundle? = TODO()): Unit

    @MainThread open fun onAttach(context: Context): Unit
    @MainThread open fun onCreate(savedInstanceState: Bundle?): Unit
    @MainThread open fun onCreateView(
        inflater: LayoutInflater,
        container: ViewGroup?,
        savedInstanceState: Bundle?,
    ): View?
    @MainThread open fun onViewCreated(view: View, savedInstanceState: Bundle?): Unit
    @MainThread open fun onActivityCreated(savedInstanceState: Bundle?): Unit
    @MainThread open fun onViewStateRestored(savedInstanceState: Bundle?): Unit
    @MainThread open fun onStart(): Unit
    @MainThread open fun onResume(): Unit
    @MainThread open fun onPause(): Unit
    @MainThread open fun onStop(): Unit
    @MainThread open fun onSaveInstanceState(outState: Bundle): Unit
    @MainThread open fun onDestroyView(): Unit
    @MainThread open fun onDestroy(): Unit
    @MainThread open fun onDetach(): Unit
    @MainThread open fun onHiddenChanged(hidden: Boolean): Unit
    @MainThread open fun onContextItemSelected(item: MenuItem): Boolean
    @MainThread open fun onCreateOptionsMenu(menu: Menu, inflater: MenuInflater): Unit
    @MainThread open fun onOptionsItemSelected(item: MenuItem): Boolean
    @MainThread open fun onPrepareOptionsMenu(menu: Menu): Unit
    open fun onConfigurationChanged(newConfig: Configuration): Unit
    @MainThread open fun onLowMemory(): Unit
    open fun onActivityResult(requestCode: Int, resultCode: Int, data: Intent?): Unit
    open fun onRequestPermissionsResult(requestCode: Int, permissions: Array<out String>, grantResults: IntArray): Unit
}

open class DialogFragment(
    contentLayoutId: Int = TODO(),
) : Fragment, DialogInterface.OnCancelListener, DialogInterface.OnDismissListener {
    val dialog: Dialog?
    var isCancelable: Boolean
    open fun dismiss(): Unit
    open fun dismissAllowingStateLoss(): Unit
    fun requireDialog(): Dialog
    open fun setStyle(style: Int, theme: Int): Unit
    open fun show(manager: FragmentManager, tag: String?): Unit
    open fun show(transaction: FragmentTransaction, tag: String?): Int
    @MainThread open fun onCreateDialog(savedInstanceState: Bundle?): Dialog
    override fun onCancel(dialog: DialogInterface): Unit
    override fun onDismiss(dialog: DialogInterface): Unit
}

open class FragmentActivity(contentLayoutId: Int = TODO()) : ComponentActivity {
    open val supportFragmentManager: FragmentManager
    protected open fun onResumeFragments(): Unit
}

class FragmentContainerView(context: Context, attrs: AttributeSet? = TODO(), defStyleAttr: Int = TODO()) : FrameLayout

abstract class FragmentManager {
    val backStackEntryCount: Int
    val fragments: List<Fragment>
    val isDestroyed: Boolean
    val isStateSaved: Boolean
    fun addOnBackStackChangedListener(listener: OnBackStackChangedListener): Unit
    fun removeOnBackStackChangedListener(listener: OnBackStackChangedListener): Unit
    fun beginTransaction(): FragmentTransaction
    fun executePendingTransactions(): Boolean
    fun findFragmentById(id: Int): Fragment?
    fun findFragmentByTag(tag: String?): Fragment?
    fun popBackStack(): Unit
    fun popBackStack(name: String?, flags: Int): Unit
    fun popBackStackImmediate(): Boolean
    fun popBackStackImmediate(name: String?, flags: Int): Boolean
    fun setFragmentResult(requestKey: String, result: Bundle): Unit
    fun setFragmentResultListener(
        requestKey: String,
        lifecycleOwner: LifecycleOwner,
        listener: FragmentResultListener,
    ): Unit

    fun interface OnBackStackChangedListener {
        fun onBackStackChanged(): Unit
    }

    companion object {
        val POP_BACK_STACK_INCLUSIVE: Int
    }
}

fun interface FragmentResultListener {
    fun onFragmentResult(requestKey: String, result: Bundle): Unit
}

abstract class FragmentTransaction {
    fun add(fragment: Fragment, tag: String?): FragmentTransaction
    fun add(containerViewId: Int, fragment: Fragment, tag: String? = TODO()): FragmentTransaction
    fun addToBackStack(name: String?): FragmentTransaction
    fun hide(fragment: Fragment): FragmentTransaction
    fun remove(fragment: Fragment): FragmentTransaction
    fun replace(containerViewId: Int, fragment: Fragment, tag: String? = TODO()): FragmentTransaction
    fun setCustomAnimations(enter: Int, exit: Int, popEnter: Int = TODO(), popExit: Int = TODO()): FragmentTransaction
    fun setReorderingAllowed(reorderingAllowed: Boolean): FragmentTransaction
    fun show(fragment: Fragment): FragmentTransaction
    abstract fun commit(): Int
    abstract fun commitAllowingStateLoss(): Int
    abstract fun commitNow(): Unit
    abstract fun commitNowAllowingStateLoss(): Unit
}

inline fun FragmentManager.commit(allowStateLoss: Boolean = TODO(), body: FragmentTransaction.() -> Unit): Unit
inline fun FragmentManager.commitNow(allowStateLoss: Boolean = TODO(), body: FragmentTransaction.() -> Unit): Unit
fun Fragment.setFragmentResult(requestKey: String, result: Bundle): Unit
fun Fragment.setFragmentResultListener(requestKey: String, listener: (String, Bundle) -> Unit): Unit
inline fun <reified VM : ViewModel> Fragment.activityViewModels(
    noinline extrasProducer: (() -> CreationExtras)? = TODO(),
    noinline factoryProducer: (() -> ViewModelProvider.Factory)? = TODO(),
): Lazy<VM>
inline fun <reified VM : ViewModel> Fragment.viewModels(
    noinline ownerProducer: () -> ViewModelStoreOwner = TODO(),
    noinline extrasProducer: (() -> CreationExtras)? = TODO(),
    noinline factoryProducer: (() -> ViewModelProvider.Factory)? = TODO(),
): Lazy<VM>
