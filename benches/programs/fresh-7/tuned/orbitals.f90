! Orthonormalizes trial orbitals on a real-space grid by modified Gram-Schmidt (psi = Q R)
! and inverts R to express the new orbitals in the old ones.
! Tuned: finished orbitals are projected out a panel at a time, in parallel over groups of four later
! orbitals, each subtraction fused with the next overlap; the inverse runs by columns in parallel.
module orthogonalization
  implicit none
  integer, parameter :: dp = kind(1.0d0)
contains
  subroutine gram_schmidt(psi, dv, r)
    real(dp), intent(inout), contiguous :: psi(:,:)
    real(dp), intent(in) :: dv
    real(dp), intent(out) :: r(:,:)
    integer, parameter :: nb = 16
    integer :: n, m0, m1, ng, no, k
    ng = size(psi, 1)
    no = size(psi, 2)
    r = 0.0_dp
    !$omp parallel private(m1, n, k)
    do m0 = 1, no, nb
      m1 = min(m0 + nb - 1, no)
      !$omp single
      do n = m0, m1
        call project1(ng, n - m0, psi(:,m0:n-1), psi(:,n), dv, r(m0:n-1,n))
        r(n,n) = sqrt(dv*sum(psi(:,n)**2))
        psi(:,n) = psi(:,n)/r(n,n)
      end do
      !$omp end single
      !$omp do schedule(dynamic,2)
      do n = m1 + 1, no, 4
        if (n + 3 <= no) then
          call project4(ng, nb, psi(:,m0:m1), psi(:,n:n+3), dv, r(m0:m1,n:n+3))
        else
          do k = n, no
            call project1(ng, nb, psi(:,m0:m1), psi(:,k), dv, r(m0:m1,k))
          end do
        end if
      end do
    end do
    !$omp end parallel
  end subroutine gram_schmidt

  subroutine project1(ng, nq, q, p, dv, r)
    integer, intent(in) :: ng, nq
    real(dp), intent(in) :: q(ng,nq), dv
    real(dp), intent(inout) :: p(ng), r(:)
    real(dp) :: s
    integer :: g, m
    do m = 1, nq
      s = 0
      !$omp simd reduction(+:s)
      do g = 1, ng
        s = s + q(g,m)*p(g)
      end do
      r(m) = dv*s
      p = p - r(m)*q(:,m)
    end do
  end subroutine project1

  subroutine project4(ng, nq, q, p, dv, r)
    integer, intent(in) :: ng, nq
    real(dp), intent(in) :: q(ng,nq), dv
    real(dp), intent(inout) :: p(ng,4), r(:,:)
    real(dp) :: s1, s2, s3, s4, c(4), p1, p2, p3, p4, qa, qb
    integer :: g, m
    s1 = 0; s2 = 0; s3 = 0; s4 = 0
    !$omp simd simdlen(4) reduction(+:s1, s2, s3, s4)
    do g = 1, ng
      s1 = s1 + q(g,1)*p(g,1)
      s2 = s2 + q(g,1)*p(g,2)
      s3 = s3 + q(g,1)*p(g,3)
      s4 = s4 + q(g,1)*p(g,4)
    end do
    do m = 1, nq
      c = dv*[s1, s2, s3, s4]
      r(m,:) = c
      if (m == nq) exit
      s1 = 0; s2 = 0; s3 = 0; s4 = 0
      !$omp simd simdlen(4) private(p1, p2, p3, p4, qa, qb) reduction(+:s1, s2, s3, s4)
      do g = 1, ng
        qa = q(g,m)
        qb = q(g,m+1)
        p1 = p(g,1) - c(1)*qa
        p2 = p(g,2) - c(2)*qa
        p3 = p(g,3) - c(3)*qa
        p4 = p(g,4) - c(4)*qa
        p(g,1) = p1; p(g,2) = p2; p(g,3) = p3; p(g,4) = p4
        s1 = s1 + qb*p1; s2 = s2 + qb*p2; s3 = s3 + qb*p3; s4 = s4 + qb*p4
      end do
    end do
    do m = 1, 4
      p(:,m) = p(:,m) - c(m)*q(:,nq)
    end do
  end subroutine project4

  subroutine invert_upper(r, c)
    real(dp), intent(in), contiguous :: r(:,:)
    real(dp), intent(out), contiguous :: c(:,:)
    real(dp) :: t
    integer :: j, k
    !$omp parallel do schedule(dynamic,8) private(t)
    do j = 1, size(r, 2)
      c(:,j) = 0.0_dp
      do k = j, 1, -1
        t = merge(1.0_dp, -c(k,j), k == j)/r(k,k)
        c(k,j) = t
        c(1:k-1,j) = c(1:k-1,j) + r(1:k-1,k)*t
      end do
    end do
  end subroutine invert_upper
end module orthogonalization

program orbitals
  use orthogonalization
  implicit none
  integer, parameter :: ngrid = 3375, norb = 810
  real(dp), parameter :: box = 40.0_dp
  real(dp), allocatable :: psi(:,:), r(:,:), coef(:,:)
  real(dp) :: dv, centre, x, spread2, trace
  integer :: g, n
  allocate (psi(ngrid,norb), r(norb,norb), coef(norb,norb))
  dv = box/ngrid
  do n = 1, norb
    centre = box*(n - 0.5_dp)/norb
    do g = 1, ngrid
      x = g*dv - centre
      psi(g,n) = 1.0_dp/(1.0_dp + (300 + 20*mod(n, 7))*x*x) + 1.0e-3_dp*mod(g*n + 3*g, 17)
    end do
  end do
  call gram_schmidt(psi, dv, r)
  call invert_upper(r, coef)
  spread2 = 0.0_dp
  trace = 0.0_dp
  do n = 1, norb
    do g = 1, ngrid
      spread2 = spread2 + dv*psi(g,n)**2*(1 + mod(g + 5*n, 31))
    end do
    trace = trace + r(n,n)
  end do
  print '(A,ES20.12)', 'weighted density', spread2
  print '(A,ES20.12)', 'trace of R      ', trace
  print '(A,ES20.12)', 'coefficients    ', sum(coef**2)
end program orbitals
