//! Factorizations and triangular solves are blocked in any order of loops, and only where that keeps their results.

use crate::support::Folder;

/// Each name, and its statements divided by `;`.
type Kernels = &'static [(&'static str, &'static str)];

const BLOCKED: Kernels = &[
    (
        "rows_with_a_multiplier",
        "do k=1,n-1; do i=k+1,n; f=a(i,k)/a(k,k); a(i,k)=f; do j=k+1,n; a(i,j)=a(i,j)-f*a(k,j); end do; end do;
         end do",
    ),
    (
        "left_looking_columns",
        "do j=1,n; do k=1,j-1; do i=k+1,n; a(i,j)=a(i,j)-a(i,k)*a(k,j); end do; end do; t=1/a(j,j); do i=j+1,n;
         a(i,j)=a(i,j)*t; end do; end do",
    ),
    (
        "dot_products_in_scalars",
        "do i=1,n; do j=1,i-1; s=a(i,j); do k=1,j-1; s=s-a(i,k)*a(k,j); end do; a(i,j)=s/a(j,j); end do; do j=i,n;
         s=a(i,j); do k=1,i-1; s=s-a(i,k)*a(k,j); end do; a(i,j)=s; end do; end do",
    ),
    (
        "two_factors_in_other_arrays",
        "do i=1,n; do j=i,n; s=0; do k=1,i-1; s=s+c(i,k)*b(k,j); end do; b(i,j)=a(i,j)-s; end do; c(i,i)=1;
         do j=i+1,n; s=0; do k=1,i-1; s=s+c(j,k)*b(k,i); end do; c(j,i)=(a(j,i)-s)/b(i,i); end do; end do",
    ),
    (
        "multipliers_that_are_not_stored",
        "do k=1,n-1; do i=k+1,n; f=a(i,k)/a(k,k); do j=k,n; a(i,j)=a(i,j)-f*a(k,j); end do; x(i)=x(i)-f*x(k);
         end do; end do",
    ),
    (
        "rows_with_a_test_for_the_diagonal",
        "do i=1,n; do j=1,i; s=0; do k=1,j-1; s=s+c(i,k)*c(j,k); end do; if (i==j) then; c(i,j)=sqrt(a(i,i)-s);
         else; c(i,j)=(a(i,j)-s)/c(j,j); end if; end do; end do",
    ),
    (
        "the_upper_triangle",
        "do j=1,n; s=0; do k=1,j-1; t=a(k,j); do i=1,k-1; t=t-a(i,k)*a(i,j); end do; t=t/a(k,k); a(k,j)=t;
         s=s+t*t; end do; a(j,j)=sqrt(a(j,j)-s); end do",
    ),
    (
        "a_check_that_stops",
        "do j=1,n; s=a(j,j); do k=1,j-1; s=s-a(j,k)**2; end do; if (s<=0) error stop 'not definite';
         a(j,j)=sqrt(s); do i=j+1,n; s=0; do k=1,j-1; s=s+a(i,k)*a(j,k); end do; a(i,j)=(a(i,j)-s)/a(j,j); end do;
         end do",
    ),
    (
        "two_solves_for_many_sides",
        "do j=1,m; do i=1,n; s=b(i,j); do k=1,i-1; s=s-a(i,k)*b(k,j); end do; b(i,j)=s/a(i,i); end do;
         do i=n,1,-1; s=b(i,j); do k=i+1,n; s=s-a(k,i)*b(k,j); end do; b(i,j)=s/a(i,i); end do; end do",
    ),
    (
        "an_inverse",
        "do j=1,n; c(j,j)=1/a(j,j); do i=j+1,n; s=0; do k=j,i-1; s=s-a(i,k)*c(k,j); end do; c(i,j)=s/a(i,i);
         end do; end do",
    ),
    (
        "pivots_by_a_search",
        "do k=1,n-1; p=k; do i=k+1,n; if (abs(a(i,k))>abs(a(p,k))) p=i; end do; x(k)=p; if (p/=k) then; do j=1,n;
         t=a(k,j); a(k,j)=a(p,j); a(p,j)=t; end do; end if; do i=k+1,n; a(i,k)=a(i,k)/a(k,k); end do; do j=k+1,n;
         do i=k+1,n; a(i,j)=a(i,j)-a(i,k)*a(k,j); end do; end do; end do",
    ),
    (
        "pivots_by_maxloc",
        "do k=1,n-1; p=k-1+maxloc(abs(a(k:n,k)),1); a([k,p],:)=a([p,k],:); t=x(k); x(k)=x(p); x(p)=t; do i=k+1,n;
         f=a(i,k)/a(k,k); a(i,k)=f; x(i)=x(i)-f*x(k); do j=k+1,n; a(i,j)=a(i,j)-f*a(k,j); end do; end do; end do",
    ),
    (
        "an_exchange_of_part_of_the_rows",
        "do k=1,n-1; p=k; do i=k+1,n; if (abs(a(i,k))>abs(a(p,k))) p=i; end do; x(k)=p; if (p/=k) then; do j=k,n;
         t=a(k,j); a(k,j)=a(p,j); a(p,j)=t; end do; end if; do i=k+1,n; a(i,k)=a(i,k)/a(k,k); end do; do j=k+1,n;
         do i=k+1,n; a(i,j)=a(i,j)-a(i,k)*a(k,j); end do; end do; end do",
    ),
    (
        "an_exchange_beside_multipliers_that_are_not_stored",
        "do k=1,n-1; p=k-1+maxloc(abs(a(k:n,k)),1); if (p/=k) then; do j=k,n; t=a(p,j); a(p,j)=a(k,j); a(k,j)=t;
         end do; t=x(k); x(k)=x(p); x(p)=t; end if; do i=k+1,n; f=a(i,k)/a(k,k); do j=k+1,n; a(i,j)=a(i,j)-f*a(k,j);
         end do; x(i)=x(i)-f*x(k); end do; end do",
    ),
    (
        "sides_that_are_exchanged_too",
        "do k=1,n-1; p=k; do i=k+1,n; if (abs(a(i,k))>abs(a(p,k))) p=i; end do; if (p/=k) then; do j=k,n; t=a(k,j);
         a(k,j)=a(p,j); a(p,j)=t; end do; do j=1,m; t=b(k,j); b(k,j)=b(p,j); b(p,j)=t; end do; end if; do i=k+1,n;
         f=a(i,k)/a(k,k); do j=k+1,n; a(i,j)=a(i,j)-f*a(k,j); end do; do j=1,m; b(i,j)=b(i,j)-f*b(k,j); end do;
         end do; end do",
    ),
    (
        "an_exchange_in_each_column",
        "do k=1,n-1; p=k; do i=k+1,n; if (abs(a(i,k))>abs(a(p,k))) p=i; end do; x(k)=p; if (p/=k) then; t=a(p,k);
         a(p,k)=a(k,k); a(k,k)=t; end if; t=-1/a(k,k); do i=k+1,n; a(i,k)=a(i,k)*t; end do; do j=k+1,n; t=a(p,j);
         if (p/=k) then; a(p,j)=a(k,j); a(k,j)=t; end if; do i=k+1,n; a(i,j)=a(i,j)+t*a(i,k); end do; end do; end do",
    ),
    (
        "gauss_jordan_in_place",
        "do k=1,n; t=1/a(k,k); a(k,k)=1; do j=1,n; a(k,j)=a(k,j)*t; end do; do i=1,n; if (i/=k) then; f=a(i,k);
         a(i,k)=0; do j=1,n; a(i,j)=a(i,j)-f*a(k,j); end do; end if; end do; end do",
    ),
    (
        "gauss_jordan_with_pivots",
        "do k=1,n; p=k-1+maxloc(abs(a(k:n,k)),1); a([k,p],:)=a([p,k],:); b([k,p],:)=b([p,k],:); t=a(k,k);
         a(k,:)=a(k,:)/t; b(k,:)=b(k,:)/t; do i=1,n; if (i==k) cycle; f=a(i,k); do j=1,n; a(i,j)=a(i,j)-f*a(k,j);
         b(i,j)=b(i,j)-f*b(k,j); end do; end do; end do",
    ),
    (
        "a_work_vector_for_each_step",
        "do j=1,n; do k=1,j-1; w(k)=a(j,k)*x(k); end do; s=a(j,j); do k=1,j-1; s=s-a(j,k)*w(k); end do; x(j)=s;
         do i=j+1,n; s=a(i,j); do k=1,j-1; s=s-a(i,k)*w(k); end do; a(i,j)=s/x(j); end do; end do",
    ),
    (
        "two_sums_in_each_element",
        "do j=1,m; do i=n,1,-1; s=b(i,j); do k=i+1,n; s=s-a(i,k)*b(k,j); end do; do k=1,j-1; s=s-b(i,k)*a(k,j);
         end do; b(i,j)=s/(a(i,i)+a(j,j)); end do; end do",
    ),
    (
        "a_bound_in_a_variable",
        "do k=1,n-1; p=k+1; t=1/a(k,k); do j=p,n; a(k,j)=a(k,j)*t; end do; do j=p,n; do i=p,n;
         a(i,j)=a(i,j)-a(i,k)*a(k,j); end do; end do; end do",
    ),
    (
        "a_band",
        "do k=1,n-1; do i=k+1,min(n,k+m); a(i,k)=a(i,k)/a(k,k); do j=k+1,min(k+m,n); a(i,j)=a(i,j)-a(i,k)*a(k,j);
         end do; end do; end do",
    ),
    (
        "a_stop_that_guards_no_subscript",
        "do j=1,n; do k=1,j-1; do i=j,n; a(i,j)=a(i,j)-a(i,k)*a(j,k); end do; end do; if (a(j,j)<=0) stop 'singular';
         t=sqrt(a(j,j)); do i=j,n; a(i,j)=a(i,j)/t; end do; end do",
    ),
    (
        "a_check_under_a_test_for_the_diagonal",
        "do i=1,n; do j=i,n; s=a(i,j); do k=i-1,1,-1; s=s-a(i,k)*a(j,k); end do; if (i==j) then;
         if (s<=0) stop 'not definite'; x(i)=sqrt(s); else; a(j,i)=s/x(i); end if; end do; end do",
    ),
    ("one_back_substitution", "do i=n,1,-1; s=x(i); do j=i+1,n; s=s-a(i,j)*x(j); end do; x(i)=s/a(i,i); end do"),
    (
        "gram_schmidt_by_whole_columns",
        "do k=1,n; s=0; do i=1,n; s=s+a(i,k)**2; end do; c(k,k)=sqrt(s); do i=1,n; a(i,k)=a(i,k)/c(k,k); end do;
         do j=k+1,n; s=0; do i=1,n; s=s+a(i,k)*a(i,j); end do; c(k,j)=s;
         do i=1,n; a(i,j)=a(i,j)-s*a(i,k); end do; end do; end do",
    ),
    (
        "gram_schmidt_against_earlier_columns",
        "do j=1,n; do k=1,j-1; s=0; do i=1,n; s=s+a(i,k)*a(i,j); end do; c(k,j)=s; do i=1,n; a(i,j)=a(i,j)-s*a(i,k);
         end do; end do; s=0; do i=1,n; s=s+a(i,j)**2; end do; c(j,j)=sqrt(s); do i=1,n; a(i,j)=a(i,j)/c(j,j); end do;
         end do",
    ),
    (
        "gram_schmidt_in_a_work_vector",
        "do j=1,m; do i=1,n; w(i)=a(i,j); end do; do k=1,j-1; s=0; do i=1,n; s=s+b(i,k)*w(i); end do; c(k,j)=s;
         do i=1,n; w(i)=w(i)-s*b(i,k); end do; end do; s=0; do i=1,n; s=s+w(i)**2; end do; do i=1,n;
         b(i,j)=w(i)/sqrt(s); end do; end do",
    ),
    (
        "a_part_of_a_negated_multiplier",
        "complex(8) :: z(n,n), u; z=cmplx(a,b/99,8); do j=1,n; do k=1,j-1; u=-z(k,j); do i=k+1,n;
         z(i,j)=z(i,j)+u*z(i,k); end do; c(k,j)=u%re; end do; do i=j+1,n; z(i,j)=z(i,j)/z(j,j); end do; end do; a=z%re",
    ),
    (
        "pivots_after_the_updates_of_a_column",
        "do j=1,n; do k=1,j-1; do i=k+1,n; a(i,j)=a(i,j)-a(i,k)*a(k,j); end do; end do; p=j; do i=j+1,n;
         if (abs(a(i,j))>abs(a(p,j))) p=i; end do; x(j)=p; do k=1,n; t=a(j,k); a(j,k)=a(p,k); a(p,k)=t; end do;
         do i=j+1,n; a(i,j)=a(i,j)/a(j,j); end do; end do",
    ),
    (
        "pivots_between_a_column_and_a_row",
        "do j=1,n; do i=j,n; a(i,j)=a(i,j)-dot_product(a(i,1:j-1),a(1:j-1,j)); end do; p=j-1+maxloc(abs(a(j:n,j)),1);
         if (p/=j) a([j,p],:)=a([p,j],:); do i=j+1,n; a(j,i)=(a(j,i)-dot_product(a(j,1:j-1),a(1:j-1,i)))/a(j,j);
         end do; end do",
    ),
    (
        "one_loop_across_the_diagonal",
        "do i=1,n; do j=1,n; s=a(i,j); do k=1,min(i,j)-1; s=s-a(i,k)*a(k,j); end do; if (j<i) s=s/a(j,j); a(i,j)=s;
         end do; end do",
    ),
    (
        "a_product_in_all_steps_but_the_last",
        "do j=1,n; a(j,j)=sqrt(a(j,j)-sum(a(j,1:j-1)**2));
         if (j<n) a(j+1:n,j)=(a(j+1:n,j)-matmul(a(j+1:n,1:j-1),a(j,1:j-1)))/a(j,j); end do",
    ),
    (
        "a_negated_multiplier_in_early_steps",
        "do j=1,n; if (j<=n-3) then; do k=1,j-1; t=-a(k,j); do i=k+1,n; a(i,j)=a(i,j)+t*a(i,k); end do; end do;
         t=1/a(j,j); do i=j+1,n; a(i,j)=t*a(i,j); end do; end if; end do",
    ),
    (
        "an_update_by_forall",
        "do k=1,n-1; a(k+1:n,k)=a(k+1:n,k)/a(k,k); forall (i=k+1:n,j=k+1:n) a(i,j)=a(i,j)-a(i,k)*a(k,j); end do",
    ),
    ("whole_rows_of_sides_by_matmul", "do i=n,1,-1; b(i,:)=(b(i,:)-matmul(a(i,i+1:n),b(i+1:n,:)))/a(i,i); end do"),
    (
        "a_work_vector_and_a_stop",
        "do j=1,n; do k=1,j-1; w(k)=a(j,k)*x(k); end do; x(j)=a(j,j)-dot_product(a(j,1:j-1),w(1:j-1));
         if (x(j)==0) stop 1; do i=j+1,n; a(i,j)=(a(i,j)-dot_product(a(i,1:j-1),w(1:j-1)))/x(j); end do; end do",
    ),
];

/// Each spoils a pivot at the odd sizes, and so leaves its matrix half done.
const LEFT_EARLY: Kernels = &[
    (
        "a_return_from_dot_products",
        "if (mod(n,2)==1) a(m,m)=-1; t=0; do j=1,n; s=a(j,j); do k=1,j-1; s=s-a(j,k)**2; end do; if (s<=0) then;
         x(j)=t; return; end if; t=t+s; a(j,j)=sqrt(s); do i=j+1,n; s=a(i,j); do k=1,j-1; s=s-a(i,k)*a(j,k); end do;
         a(i,j)=s/a(j,j); end do; end do",
    ),
    (
        "a_return_under_a_test_for_the_diagonal",
        "if (mod(n,2)==1) a(m,m)=-1; do i=1,n; do j=1,i; s=a(i,j); do k=1,j-1; s=s-c(i,k)*c(j,k); end do;
         if (j<i) then; c(i,j)=s/c(j,j); else if (s>0) then; c(i,i)=sqrt(s); else; return; end if; end do; end do",
    ),
    (
        "an_exit_whose_index_is_read",
        "if (mod(n,2)==1) a(m,:)=0; do k=1,n; if (a(k,k)**2<1d-9) exit; do i=k+1,n; a(i,k)=a(i,k)/a(k,k); end do;
         do j=k+1,n; do i=k+1,n; a(i,j)=a(i,j)-a(i,k)*a(k,j); end do; end do; end do; x=k",
    ),
    (
        "a_jump_out_after_a_search",
        "if (mod(n,2)==1) a(:,m)=0; do k=1,n; p=k; do i=k+1,n; if (abs(a(i,k))>abs(a(p,k))) p=i; end do; x(k)=p;
         if (a(p,k)==0) goto 9; do j=1,n; t=a(k,j); a(k,j)=a(p,j); a(p,j)=t; end do; do i=k+1,n;
         a(i,k)=a(i,k)/a(k,k); end do; do j=k+1,n; do i=k+1,n; a(i,j)=a(i,j)-a(i,k)*a(k,j); end do; end do; end do;
         return; 9 c=k",
    ),
    (
        "a_step_that_is_skipped",
        "if (mod(n,2)==1) a(:,m)=0; do k=1,n; if (a(k,k)/=0) then; do i=k+1,n; a(i,k)=a(i,k)/a(k,k); end do;
         do j=k+1,n; do i=k+1,n; a(i,j)=a(i,j)-a(i,k)*a(k,j); end do; end do; else; x(k)=-k; end if; end do",
    ),
    (
        "a_second_try_in_another_mode",
        "intent(inout) x; if (mod(n,2)==1) a(m,:)=0; p=0; tries: do; do k=1,n; if (a(k,k)**2<1d-9) then; a(k,k)=1;
         p=1; cycle tries; end if; if (p==1) x(k)=x(k)+5; do i=k+1,n; a(i,k)=a(i,k)/a(k,k); end do; do j=k+1,n;
         do i=k+1,n; a(i,j)=a(i,j)-a(i,k)*a(k,j); end do; end do; end do; exit; end do tries",
    ),
    (
        "a_search_along_the_sums_that_may_find_nothing",
        "w=1; if (mod(n,2)==1) w(m:)=-1; p=1; do j=1,n; do i=1,j-1; s=a(i,j); do k=1,i-1; s=s-a(i,k)*a(k,j); end do;
         a(i,j)=s; end do; f=0; do i=j,n; s=a(i,j); do k=1,j-1; s=s-a(i,k)*a(k,j); end do; a(i,j)=s; t=w(i)*abs(s);
         if (t>=f) then; p=i; f=t; end if; end do; if (j/=p) then; do k=1,n; t=a(j,k); a(j,k)=a(p,k); a(p,k)=t;
         end do; end if; x(j)=p; t=1/(n+abs(a(j,j))); do i=j+1,n; a(i,j)=a(i,j)*t; end do; end do",
    ),
    (
        "a_pivot_from_any_row",
        "do k=1,n-1; p=k; do i=1,n; if (abs(a(i,k))>abs(a(p,k))) p=i; end do; x(k)=p; if (p/=k) then; do j=1,n;
         t=a(k,j); a(k,j)=a(p,j); a(p,j)=t; end do; end if; do i=k+1,n; a(i,k)=a(i,k)/a(k,k); end do; do j=k+1,n;
         do i=k+1,n; a(i,j)=a(i,j)-a(i,k)*a(k,j); end do; end do; end do",
    ),
];

const NOT_BLOCKED: Kernels = &[
    (
        "an_exchange_that_ends_early",
        "do k=1,n-1; p=k; do i=k+1,n; if (abs(a(i,k))>abs(a(p,k))) p=i; end do; x(k)=p; if (p/=k) then; do j=2,m;
         t=a(k,j); a(k,j)=a(p,j); a(p,j)=t; end do; end if; do i=k+1,n; a(i,k)=a(i,k)/a(k,k); end do; do j=k+1,n;
         do i=k+1,n; a(i,j)=a(i,j)-a(i,k)*a(k,j); end do; end do; end do",
    ),
    (
        "sides_that_are_exchanged_now_and_then",
        "do k=1,n-1; p=k; do i=k+1,n; if (abs(a(i,k))>abs(a(p,k))) p=i; end do; do j=1,n; t=a(k,j); a(k,j)=a(p,j);
         a(p,j)=t; end do; if (mod(k,2)==0) then; do j=1,n; t=b(k,j); b(k,j)=b(p,j); b(p,j)=t; end do; end if;
         do i=k+1,n; a(i,k)=a(i,k)/a(k,k); end do; do j=k+1,n; do i=k+1,n; a(i,j)=a(i,j)-a(i,k)*a(k,j); end do;
         end do; do j=1,n; do i=k+1,n; b(i,j)=b(i,j)-a(i,k)*b(k,j); end do; end do; end do",
    ),
    (
        "an_update_that_depends_on_the_row",
        "do k=1,n-1; p=k; do i=k+1,n; if (abs(a(i,k))>abs(a(p,k))) p=i; end do; x(k)=p; if (p/=k) then; do j=1,n;
         t=a(k,j); a(k,j)=a(p,j); a(p,j)=t; end do; end if; do i=k+1,n; a(i,k)=a(i,k)/a(k,k); end do; do j=k+1,n;
         do i=k+1,n; a(i,j)=a(i,j)-a(i,k)*a(k,j)/i; end do; end do; end do",
    ),
    (
        "an_exchange_whose_scalar_is_read",
        "do k=1,n-1; p=k; do i=k+1,n; if (abs(a(i,k))>abs(a(p,k))) p=i; end do; do j=1,n; t=a(k,j); a(k,j)=a(p,j);
         a(p,j)=t; end do; x(k)=t; do i=k+1,n; a(i,k)=a(i,k)/a(k,k); end do; do j=k+1,n; do i=k+1,n;
         a(i,j)=a(i,j)-a(i,k)*a(k,j); end do; end do; end do",
    ),
    (
        "a_column_that_starts_from_the_last_one_finished",
        "do j=2,m; do i=1,n; a(i,j)=a(i,j)+a(i,j-1); end do; do k=1,j-1; s=0; do i=1,n; s=s+a(i,k)*a(i,j); end do;
         do i=1,n; a(i,j)=a(i,j)-s*a(i,k)/n**2; end do; end do; do i=1,n; a(i,j)=a(i,j)/n; end do; end do",
    ),
    (
        "an_update_that_reads_the_next_column",
        "do k=1,n-1; do i=k+1,n; a(i,k)=a(i,k)/a(k,k); end do; do j=k+1,n; t=a(k,j)+a(n,n)/9; do i=k+1,n;
         a(i,j)=a(i,j)-a(i,k)*t; end do; end do; end do",
    ),
];

/// An exchange in each tells whether the updates of later columns have run.
const KEPT_LATE: Kernels = &[
    (
        "late_updates_and_an_exchange_of_earlier_columns",
        "do j=1,n; do k=1,j-1; do i=k+1,n; a(i,j)=a(i,j)-a(i,k)*a(k,j); end do; end do; p=j; do i=j+1,n;
         if (abs(a(i,j))>abs(a(p,j))) p=i; end do; x(j)=p; do k=1,j; t=a(j,k); a(j,k)=a(p,k); a(p,k)=t; end do;
         do i=j+1,n; a(i,j)=a(i,j)/(n+a(j,j)); end do; end do",
    ),
    (
        "late_updates_that_leave_out_a_row",
        "do j=1,n; do k=1,j-1; do i=k+2,n; a(i,j)=a(i,j)-a(i,k)*a(k,j); end do; end do; p=j; do i=j+1,n;
         if (abs(a(i,j))>abs(a(p,j))) p=i; end do; x(j)=p; do k=1,n; t=a(j,k); a(j,k)=a(p,k); a(p,k)=t; end do;
         do i=j+1,n; a(i,j)=a(i,j)/a(j,j); end do; end do",
    ),
    (
        "late_updates_and_a_look_at_the_next_column",
        "do j=1,n; do k=1,j-1; do i=k+1,n; a(i,j)=a(i,j)-a(i,k)*a(k,j); end do; end do; p=j; do i=j+1,n;
         if (abs(a(i,j))>abs(a(p,j))) p=i; end do; x(j)=p; do k=1,n; t=a(j,k); a(j,k)=a(p,k); a(p,k)=t; end do;
         x(j)=a(n,min(j+1,n)); do i=j+1,n; a(i,j)=a(i,j)/a(j,j); end do; end do",
    ),
];

/// Blocks as small as these do not pay, so no other kind of plan may compete with them.
const SMALL_BLOCKS: &str = "
(set! *strip* 4) (set! *depth-tile* 5) (set! *outer-tile* 6)
(define rivals (internal plans-rooted-at))
(replace-internal (defun plans-rooted-at (unit loop hot)
                    (and (not ((internal elimination-plans) unit loop)) (rivals unit loop hot))))
";

/// Calls a kernel at each size. For one that pivots, the rows of the matrix are rotated.
const DRIVER: &str = "
subroutine try(kernel, pivots)
  implicit none
  external :: kernel
  logical :: pivots
  real(8), allocatable :: a(:, :), b(:, :), c(:, :), x(:)
  integer :: n, i, j
  !$telaio serial
  do n = 0, 23
    a = reshape([((1/(1 + 0.3d0*abs(i - j)) + merge(n, 0, i == j), i = 1, n), j = 1, n)], [n, n])
    if (pivots) a = cshift(a, n/3)
    b = reshape([(1 + mod(5*i, 13), i = 1, n*n)], [n, n])
    c = 0*b
    x = [(1 + mod(3*i, 7), i = 1, n)]
    call kernel(n, n - n/3, a, b, c, x)
    print '(4es26.17)', sum(abs(a)*b), sum(abs(b)), sum(abs(c)*b), sum(abs(x)*[(i, i = 1, n)])
  end do
end subroutine
";

/// Check that the KERNELS print the same with OPTIONS, and return the names of those that are blocked.
fn blocked(kernels: Kernels, options: &str, tolerance: f64) -> Vec<&'static str> {
    let mut source = DRIVER.to_owned();
    let mut main = String::new();
    for (name, statements) in kernels {
        source += &format!(
            "subroutine {name}(n, m, a, b, c, x)\ninteger :: n, m, i, j, k, p\n\
             real(8) :: a(n, n), b(n, n), c(n, n), x(n), w(n), s, t, f\n{}\nend subroutine\n",
            statements.replace(';', "\n")
        );
        main = format!("external {name}\n{main}call try({name}, .{}.)\n", statements.contains("abs("));
    }
    let folder = Folder::new();
    folder.write("small.lisp", SMALL_BLOCKS);
    folder.write("in.f90", format!("{source}{main}end\n"));
    folder.sh(&format!("telaio parallelize in.f90 -o out.f90 --min-work 0 --script small.lisp {options}")).ok();
    let before = folder.sh("gfortran in.f90 -o before; ./before").ok();
    let after = folder
        .sh("gfortran -fopenmp -fcheck=bounds -ffpe-trap=invalid,zero out.f90 -o after; OMP_NUM_THREADS=3 ./after")
        .ok();
    let numbers = |text: &str| text.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<f64>>();
    assert_eq!(numbers(&after).len(), 4 * 24 * kernels.len());
    for (k, (old, new)) in numbers(&before).into_iter().zip(numbers(&after)).enumerate() {
        assert!((old - new).abs() <= tolerance * old.abs(), "{}: {old} became {new}", kernels[k / (4 * 24)].0);
    }
    let output = folder.read("out.f90");
    let is_blocked = |name: &&str| {
        output
            .split("end subroutine")
            .any(|unit| unit.contains(&format!("subroutine {name}(")) && unit.contains("in blocks of"))
    };
    kernels.iter().map(|(name, _)| *name).filter(is_blocked).collect()
}

#[test]
fn every_order_of_loops_is_blocked() {
    assert_eq!(blocked(BLOCKED, "", 1e-11), BLOCKED.iter().map(|(name, _)| *name).collect::<Vec<_>>());
}

#[test]
fn a_nest_that_is_left_early_is_blocked_and_undone() {
    assert_eq!(blocked(LEFT_EARLY, "", 1e-11), LEFT_EARLY.iter().map(|(name, _)| *name).collect::<Vec<_>>());
}

#[test]
fn callers_show_the_size_of_a_matrix_with_a_leading_dimension() {
    let folder = Folder::new();
    let source = "subroutine factor(a, lda, n); real(8) :: a(lda, *);
        do k=1,n; if (a(k,k)<=0) return; do j=k+1,n; do i=k+1,n; a(i,j)=a(i,j)-a(i,k)*a(k,j)/a(k,k); end do; end do;
        end do; end;
        real(8) :: a(101, 100) = 0.001d0; do i=1,90; a(i,i)=1; end do; a(70, 70) = -1;
        call factor(a, 101, 100-iargc()); print '(f12.6)', sum(a); end";
    folder.write("in.f90", source.replace(';', "\n"));
    let output = folder.sh("telaio parallelize --min-work 0 in.f90 | tee out.f90").ok();
    assert!(output.contains("a_before"), "{output}");
    assert_eq!(folder.sh("gfortran -fopenmp out.f90; ./a.out").ok(), folder.sh("gfortran in.f90; ./a.out").ok());
}

#[test]
fn no_step_runs_ahead_beyond_an_array() {
    let folder = Folder::new();
    let source = "subroutine steps(n, most, a, b); real(8) :: a(n, n), b(n, *), s;
        do j=1,most; if (a(j,j)<0) return; do k=1,j-1; do i=1,n; b(i,j)=b(i,j)-b(i,k)*a(k,j); end do; end do; end do; end;
        real(8) :: a(40, 40) = 0.01d0, b(40, 9) = 1; a(10, 10) = -1; call steps(40, 40+iargc(), a, b);
        call steps(40, 2000000000-iargc(), a, b); print '(f9.4)', sum(b); end";
    folder.write("in.f90", source.replace(';', "\n"));
    let output = folder.sh("telaio parallelize --min-work 0 in.f90 | tee out.f90").ok();
    assert!(output.contains("if (n >= most .and. most <= 9"), "{output}");
    assert_eq!(folder.sh("gfortran -fopenmp out.f90; ./a.out").ok(), folder.sh("gfortran in.f90; ./a.out").ok());
}

#[test]
fn strict_fp_blocks_without_reordering_a_sum() {
    let names = blocked(&BLOCKED[6..9], "--strict-fp", 0.0);
    assert_eq!(names, ["the_upper_triangle", "a_check_that_stops", "two_solves_for_many_sides"]);
}

#[test]
fn no_update_is_delayed_past_what_needs_it() {
    assert_eq!(blocked(NOT_BLOCKED, "", 1e-11), [""; 0]);
}

#[test]
fn no_update_is_hastened_past_an_exchange_that_could_tell() {
    blocked(KEPT_LATE, "", 1e-11);
}

/// Solves one column of `r` in each way that programs do. The last holds a pivot beyond its own column.
const SOLVES: &str = "
subroutine solve(n, a, pivots, b)
  integer :: n, pivots(*), i, k, back, l
  real(8) :: a(n, *), b(*), t
  do k = 1, n; l = pivots(k); t = b(l); b(l) = b(k); b(k) = t; end do
  do k = 1, n - 1; do i = k + 1, n; b(i) = b(i) - a(i, k)*b(k); end do; end do
  do back = 1, n
    b(n+1-back) = b(n+1-back)/a(n+1-back, n+1-back)
    do i = 1, n - back; b(i) = b(i) - a(i, n+1-back)*b(n+1-back); end do
  end do
end subroutine
subroutine in_place(n, m, a, pivots, r)
  integer :: n, m, pivots(*), j
  real(8) :: a(n, n), r(n, m + 1)
  do j = 1, m; call solve(n, a, pivots, r(1, j)); end do
end subroutine
subroutine through_a_vector(n, m, length, a, pivots, r)
  integer :: n, m, length, pivots(n), j
  real(8) :: a(n, n), r(n, m)
  real(8), allocatable :: w(:)
  allocate (w(length))
  do j = 1, m; w = r(:, j); call solve(n, a, pivots, w); r(:, j) = w; end do
end subroutine
program sizes
  real(8), allocatable :: a(:, :), r(:, :)
  integer, allocatable :: pivots(:)
  !$telaio serial
  do n = 0, 17
    m = mod(5*n + 3, 11)
    a = reshape([((1/(1 + 0.3d0*abs(i - j)) + merge(n, 0, i == j), i = 1, n), j = 1, n)], [n, n])
    r = reshape([(1 + mod(5*i, 13), i = 1, n*(m + 1))], [n, m + 1])
    pivots = [(i + mod(7*i, n - i + 1), i = 1, n)]
    call in_place(n, m, a, pivots, r)
    call through_a_vector(n, m, n - mod(n, 2), a, pivots, r)
    if (n > 0) pivots(1) = n + 1
    call in_place(n, m, a, pivots, r)
    print '(es18.9)', sum(abs(r)*reshape([(i, i = 1, size(r))], shape(r)))
  end do
end program
";

#[test]
fn solves_in_a_procedure_are_blocked_together() {
    let folder = Folder::new();
    folder.write("small.lisp", SMALL_BLOCKS);
    folder.write("in.f90", SOLVES.replace("; ", "\n"));
    let output = folder.sh("telaio parallelize in.f90 --min-work 0 --script small.lisp | tee out.f90").ok();
    assert_eq!(output.matches("calls inlined, steps in blocks of 5").count(), 2, "{output}");
    assert!(output.contains("maxval(pivots(1:merge(n,0,1 <= m)))"), "{output}");
    let before = folder.sh("gfortran in.f90 -o before; ./before").ok();
    assert_eq!(folder.sh("gfortran -fopenmp -fcheck=bounds out.f90; OMP_NUM_THREADS=3 ./a.out").ok(), before);
}

/// Nests whose loop over steps is ended by a STOP, long before its bound.
const CUT_OFF: [&str; 2] = [
    "s=2*k; do i=1,n; c(i)=s; end do; if (k>n) stop; x(k)=s; do j=k+1,n; do i=k+1,n; a(i,j)=a(i,j)-a(i,k)*a(k,j);
     end do; end do",
    "if (k>n) stop; do i=k+1,n; s=a(i,k)/2; do j=k,n; a(i,j)=a(i,j)-s*a(k,j); end do; end do",
];

#[test]
fn nothing_runs_ahead_of_a_check_that_an_array_is_there() {
    let folder = Folder::new();
    for (stop, factor) in [("stop", "size(w)"), ("error stop", "w(i)")] {
        let source = format!(
            "real(8) :: a(99, 99) = 1, b(99, 99) = 2; real(8), pointer :: w(:) => null(); call steps(99+iargc(), a, w);
             contains; subroutine steps(n, a, w); real(8) :: a(n, n); real(8), pointer :: w(:); do j=1,n;
             if (.not. associated(w)) {stop} 'no weights'; do i=j,n; a(i,j)=b(i,j)*{factor}; do k=1,j-1;
             a(i,j)=a(i,j)-a(i,k)*a(j,k); end do; end do; do i=j+1,n; a(i,j)=a(i,j)/a(j,j); end do; end do; end; end"
        );
        folder.write("in.f90", source.replace(';', "\n"));
        folder.sh("telaio parallelize --min-work 0 in.f90 -o out.f90; gfortran -fopenmp -fcheck=all out.f90").ok();
        let said = folder.sh("./a.out 2>&1 || true").ok();
        assert!(said.contains("STOP no weights"), "{said}");
    }
}

#[test]
fn no_scalar_gets_a_home_beyond_a_stop() {
    let folder = Folder::new();
    for step in CUT_OFF {
        let source = format!(
            "subroutine steps(n, most, a, c, x); real(8) :: a(n, n), c(n), x(n), s; do k=1,most; {step}; end do; end;
             real(8) :: a(99, 99) = 0, c(99), x(99); call steps(99+iargc(), 2000000000-iargc(), a, c, x);
             error stop; end"
        );
        folder.write("in.f90", source.replace(';', "\n"));
        folder.sh("telaio parallelize --min-work 0 in.f90 -o out.f90").ok();
        folder.sh("gfortran -fopenmp -fcheck=bounds out.f90; ./a.out").ok();
    }
}
