package androidx.recyclerview.widget

import android.content.Context
import android.graphics.Canvas
import android.graphics.Rect
import android.util.AttributeSet
import android.view.View
import android.view.ViewGroup

open class RecyclerView(context: Context, attrs: AttributeSet? = TODO(), defStyleAttr: Int = TODO()) : ViewGroup {
    var adapter: Adapter<*>?
    var itemAnimator: ItemAnimator?
    var layoutManager: LayoutManager?
    val scrollState: Int
    open fun addItemDecoration(decor: ItemDecoration): Unit
    open fun addOnScrollListener(listener: OnScrollListener): Unit
    open fun removeOnScrollListener(listener: OnScrollListener): Unit
    open fun findViewHolderForAdapterPosition(position: Int): ViewHolder?
    open fun getChildAdapterPosition(child: View): Int
    open fun getChildViewHolder(child: View): ViewHolder
    open fun scrollToPosition(position: Int): Unit
    open fun setHasFixedSize(hasFixedSize: Boolean): Unit
    open fun smoothScrollBy(dx: Int, dy: Int): Unit
    open fun smoothScrollToPosition(position: Int): Unit

    abstract class Adapter<VH : ViewHolder> {
        val itemCount: Int
        abstract fun getItemCount(): Int
        open fun getItemId(position: Int): Long
        open fun getItemViewType(position: Int): Int
        fun notifyDataSetChanged(): Unit
        fun notifyItemChanged(position: Int, payload: Any? = TODO()): Unit
        fun notifyItemInserted(position: Int): Unit
        fun notifyItemMoved(fromPosition: Int, toPosition: Int): Unit
        fun notifyItemRangeChanged(positionStart: Int, itemCount: Int, payload: Any? = TODO()): Unit
        fun notifyItemRangeInserted(positionStart: Int, itemCount: Int): Unit
        fun notifyItemRangeRemoved(positionStart: Int, itemCount: Int): Unit
        fun notifyItemRemoved(position: Int): Unit
        abstract fun onBindViewHolder(holder: VH, position: Int): Unit
        open fun onBindViewHolder(holder: VH, position: Int, payloads: MutableList<Any>): Unit
        abstract fun onCreateViewHolder(parent: ViewGroup, viewType: Int): VH
        open fun onViewRecycled(holder: VH): Unit
        open fun setHasStableIds(hasStableIds: Boolean): Unit
    }

    abstract class ViewHolder(val itemView: View) {
        val absoluteAdapterPosition: Int
        val adapterPosition: Int
        val bindingAdapterPosition: Int
        val itemId: Long
        val itemViewType: Int
        val layoutPosition: Int
    }

    abstract class ItemAnimator

    abstract class ItemDecoration {
        open fun getItemOffsets(outRect: Rect, view: View, parent: RecyclerView, state: State): Unit
        open fun onDraw(c: Canvas, parent: RecyclerView, state: State): Unit
        open fun onDrawOver(c: Canvas, parent: RecyclerView, state: State): Unit
    }

    abstract class LayoutManager {
        val childCount: Int
        val itemCount: Int
        open fun findViewByPosition(position: Int): View?
        open fun getChildAt(index: Int): View?
        open fun scrollToPosition(position: Int): Unit
    }

    abstract class OnScrollListener {
        open fun onScrollStateChanged(recyclerView: RecyclerView, newState: Int): Unit
        open fun onScrolled(recyclerView: RecyclerView, dx: Int, dy: Int): Unit
    }

    open class State {
        val itemCount: Int
    }

    companion object {
        val HORIZONTAL: Int
        val NO_ID: Long
        val NO_POSITION: Int
        val SCROLL_STATE_DRAGGING: Int
        val SCROLL_STATE_IDLE: Int
        val VERTICAL: Int
    }
}

open class LinearLayoutManager(
    context: Context?,
    orientation: Int = TODO(),
    reverseLayout: Boolean = TODO(),
) : RecyclerView.LayoutManager {
    open fun findFirstCompletelyVisibleItemPosition(): Int
    open fun findFirstVisibleItemPosition(): Int
    open fun findLastCompletelyVisibleItemPosition(): Int
    open fun findLastVisibleItemPosition(): Int
    open fun scrollToPositionWithOffset(position: Int, offset: Int): Unit
}

open class GridLayoutManager(
    context: Context?,
    spanCount: Int,
    orientation: Int = TODO(),
    reverseLayout: Boolean = TODO(),
) : LinearLayoutManager {
    var spanCount: Int
}

abstract class ListAdapter<T, VH : RecyclerView.ViewHolder>(
    diffCallback: DiffUtil.ItemCallback<T>,
) : RecyclerView.Adapter<VH> {
    val currentList: List<T>
    protected open fun getItem(position: Int): T
    open fun submitList(list: List<T>?): Unit
    open fun submitList(list: List<T>?, commitCallback: Runnable?): Unit
}

object DiffUtil {
    fun calculateDiff(callback: Callback, detectMoves: Boolean = TODO()): DiffResult

    abstract class Callback {
        abstract fun areContentsTheSame(oldItemPosition: Int, newItemPosition: Int): Boolean
        abstract fun areItemsTheSame(oldItemPosition: Int, newItemPosition: Int): Boolean
        abstract fun getNewListSize(): Int
        abstract fun getOldListSize(): Int
    }

    abstract class ItemCallback<T> {
        abstract fun areContentsTheSame(oldItem: T, newItem: T): Boolean
        abstract fun areItemsTheSame(oldItem: T, newItem: T): Boolean
        open fun getChangePayload(oldItem: T, newItem: T): Any?
    }

    class DiffResult {
        fun dispatchUpdatesTo(adapter: RecyclerView.Adapter<*>): Unit
    }
}
