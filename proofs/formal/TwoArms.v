(** Two arms: myopic play, and both directions of the criterion for [likeliest]. *)

From Coq Require Import Reals List Lia Lra.
From EveryHorizon Require Import Statement Finite Bellman Optimality.

Lemma two_arms_valid a b xi : 0 <= a <= 1 -> 0 <= b <= 1 -> 0 <= xi <= 1 -> valid (two_arms a b xi).
Proof.
  intros. repeat split; simpl; try lra; [lia |]. intros i _. destruct (i =? 0); lra.
Qed.

Lemma two_arms_optimal : two_arms_myopic_is_optimal.
Proof. intros a b xi s n x phi Ha Hb Hxi. now apply myopic_optimal, two_arms_valid. Qed.

Lemma likeliest_legal a b xi : legal (two_arms a b xi) (likeliest (two_arms a b xi)).
Proof. intros h. unfold likeliest. destruct Rle_dec; simpl; lia. Qed.

Lemma likeliest_leads a b xi h : let B := two_arms a b xi in
  valid B -> leads B 1 (likeliest B h) (joint B h).
Proof.
  intros B HB. pose proof (likeliest_legal a b xi h) as Hlegal.
  apply leads_if_possible; try assumption. intros Hh. split; [assumption |].
  assert (Hsum : probability B h = joint B h 0 + joint B h 1) by (unfold probability; simpl; ring).
  assert (joint B h 0 / probability B h * probability B h = joint B h 0) by (field; lra).
  unfold likeliest. intros [| [| k]] Hk; [| | simpl in Hk; lia]; destruct Rle_dec; nra.
Qed.

Lemma condition_I_suffices a b xi n x phi : let B := two_arms a b xi in
  valid B -> condition_I a b phi -> optimal B (likeliest B) n x phi.
Proof.
  intros B HB HI. apply (following_the_leader_is_optimal B phi x 1); [assumption | |].
  - intros y c d Hcd. specialize (HI y). apply Rmult_le_compat_l; [unfold gain; simpl |]; lra.
  - intros h. now apply likeliest_leads.
Qed.

Lemma outcomes_length s n h : In h (outcomes s n) -> length h = n.
Proof.
  revert h. induction n as [|n IH]; simpl; intros h H.
  - now destruct H as [<- | []].
  - apply in_flat_map in H. destruct H as (g & Hg & [<- | [<- | []]]); simpl; auto.
Qed.

Lemma outcomes_agree s r n : (forall h, (length h < n)%nat -> s h = r h) -> outcomes s n = outcomes r n.
Proof.
  induction n as [|n IH]; intros H; simpl; [reflexivity |].
  rewrite IH, !flat_map_concat_map by auto. f_equal. apply map_ext_in.
  intros h Hh. apply outcomes_length in Hh. now rewrite H by lia.
Qed.

(** An optimal strategy makes a best last pull: otherwise changing that pull would improve it. *)
Lemma optimal_last_pull B s n x phi h i :
  legal B s -> optimal B s (S n) x phi -> In h (outcomes s n) -> (i < arms B)%nat ->
  D B phi 0 i (s h) (x + INR (wins h)) (joint B h) <= 0.
Proof.
  intros Hs Hopt Hh Hi.
  set (last g j := pull B j (V B phi 0) (x + INR (wins g)) (joint B g)).
  set (better g := if length g =? n then argmax (arms B) (last g) else s g).
  assert (Hlegal : legal B better).
  { intros g. unfold better. destruct (length g =? n); [apply argmax_lt; lia | apply Hs]. }
  assert (Hbest : forall g j, In g (outcomes s n) -> (j < arms B)%nat -> last g j <= last g (better g)).
  { intros g j Hg Hj. unfold better. rewrite (outcomes_length s n g Hg), Nat.eqb_refl.
    now apply argmax_max. }
  apply Rnot_lt_le. intros Hgain. apply (Rle_not_lt _ _ (Hopt better Hlegal)).
  change (mixed B phi x s (S n) 0 < mixed B phi x better (S n) 0).
  rewrite !mixed_step, (outcomes_agree better s).
  - apply (sum_lt _ _ _ h); [intros g Hg; now apply Hbest | assumption |].
    specialize (Hbest h i Hh Hi). unfold D, last in *. lra.
  - intros g Hg. unfold better. destruct (Nat.eqb_spec (length g) n); [lia | reflexivity].
Qed.

(** With xi = 1 the strategy pulls X throughout. Take any possible history of n pulls, and the
    fund that it brings to u: the last pull is then the comparison in condition (I). *)
Lemma condition_I_is_needed a b n phi : let B := two_arms a b 1 in
  valid B -> (forall x, optimal B (likeliest B) (S n) x phi) -> condition_I a b phi.
Proof.
  intros B HB Hopt u.
  destruct (positive_term (outcomes (likeliest B) n) (probability B)) as (h & Hh & Hpos).
  { rewrite probabilities_sum_to_one by assumption. lra. }
  assert (HY : joint B h 1 = 0).
  { clear. induction h as [|[arm won] h IH]; simpl; rewrite ?IH; ring. }
  assert (HX : joint B h 0 = probability B h) by (unfold probability; simpl; lra).
  assert (Hpull : likeliest B h = 0%nat).
  { unfold likeliest, Rdiv. rewrite HX, Rinv_r by lra. destruct Rle_dec; [reflexivity | lra]. }
  pose proof (optimal_last_pull B _ n (u - INR (wins h)) phi h 1
                (likeliest_legal a b 1) (Hopt _) Hh (le_n 2)) as H.
  replace (u - INR (wins h) + INR (wins h)) with u in H by ring.
  fold B in H. rewrite Hpull, D_last, HX, HY in H by (simpl; lia). unfold gain in H. simpl in H. nra.
Qed.

Lemma likeliest_criterion : likeliest_optimal_iff_condition_I.
Proof.
  intros a b [|n] phi Ha Hb Hn; [lia | split].
  - intros H. apply (condition_I_is_needed a b n); [apply two_arms_valid | intros; apply H]; lra.
  - intros HI xi x Hxi. apply condition_I_suffices; auto using two_arms_valid.
Qed.
