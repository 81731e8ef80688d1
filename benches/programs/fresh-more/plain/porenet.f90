! Pressure in a leaky pore network: conjugate gradients on a matrix in compressed rows.
program porenet
  implicit none
  integer, parameter :: side = 56, n = side**3, niter = 300
  integer, allocatable :: first(:), col(:)
  real(kind(0d0)), allocatable :: val(:), x(:), r(:), p(:), ap(:)
  real(kind(0d0)) :: rr, rrnew, pap, alpha, beta, s, g
  integer :: offs(6), i, j, k, nnz, it

  allocate(first(n+1), col(7*n), val(7*n), x(n), r(n), p(n), ap(n))
  offs = [-side*side, -side, -1, 1, side, side*side]
  nnz = 0
  do i = 1, n
    first(i) = nnz + 1
    s = 0.02d0
    do k = 1, 6
      j = i + offs(k)
      if (j < 1 .or. j > n) cycle
      if (mod(i + j, 11) == 0) cycle      ! blocked throat
      g = 0.5d0 + 0.05d0*mod(i + j, 19)
      nnz = nnz + 1
      col(nnz) = j
      val(nnz) = -g
      s = s + g
    end do
    nnz = nnz + 1
    col(nnz) = i
    val(nnz) = s
    r(i) = 0.01d0*mod(i, 101) + dble(i)/n
  end do
  first(n+1) = nnz + 1

  x = 0
  p = r
  rr = dot_product(r, r)
  do it = 1, niter
    do i = 1, n
      s = 0
      do k = first(i), first(i+1) - 1
        s = s + val(k)*p(col(k))
      end do
      ap(i) = s
    end do
    pap = dot_product(p, ap)
    alpha = rr/pap
    x = x + alpha*p
    r = r - alpha*ap
    rrnew = dot_product(r, r)
    beta = rrnew/rr
    p = r + beta*p
    rr = rrnew
  end do

  print '(3es20.11)', sum(x), sum(x*x), x(n/3)
end program porenet
