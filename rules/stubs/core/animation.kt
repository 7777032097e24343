package androidx.core.animation

import android.animation.Animator

inline fun Animator.doOnCancel(crossinline action: (Animator) -> Unit): Animator.AnimatorListener
inline fun Animator.doOnEnd(crossinline action: (Animator) -> Unit): Animator.AnimatorListener
inline fun Animator.doOnRepeat(crossinline action: (Animator) -> Unit): Animator.AnimatorListener
inline fun Animator.doOnStart(crossinline action: (Animator) -> Unit): Animator.AnimatorListener
