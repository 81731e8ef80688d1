! Pressure in a leaky pore network: conjugate gradients on a matrix in compressed rows.
program porenet
  implicit none
  integer, parameter :: side = 56, n = side**3, niter = 300
  integer, allocatable :: first(:), col(:)
  real(kind(0d0)), allocatable :: val(:), x(:), r(:), p(:), ap(:)
  real(kind(0d0)) :: rr, rrnew, pap, alpha, beta, s, g
  real(kind(0d0)), allocatable :: pv(:,:,:)
  integer, allocatable :: pc(:,:,:)
  real(kind(0d0)) :: acc(8)
  integer :: width, b, l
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
  ! rows packed in slices of 8 (which divides n), padded with zeros
  width = maxval(first(2:) - first(:n))
  allocate(pv(8,width,0:n/8-1), pc(8,width,0:n/8-1))
  !$omp parallel do private(i)
  do b = 0, n/8 - 1
    do l = 1, 8
      i = 8*b + l
      pv(l,:,b) = 0
      pc(l,:,b) = i
      do k = first(i), first(i+1) - 1
        pv(l,k-first(i)+1,b) = val(k)
        pc(l,k-first(i)+1,b) = col(k)
      end do
    end do
  end do
  do it = 1, niter
    pap = 0
    rrnew = 0
    !$omp parallel private(alpha,beta,acc)
    !$omp do reduction(+:pap) schedule(static)
    do b = 0, n/8 - 1
      acc = 0
      do k = 1, width
        do l = 1, 8
          acc(l) = acc(l) + pv(l,k,b)*p(pc(l,k,b))
        end do
      end do
      ap(8*b+1:8*b+8) = acc
      pap = pap + sum(acc*p(8*b+1:8*b+8))
    end do
    alpha = rr/pap
    !$omp do reduction(+:rrnew) schedule(static)
    do b = 0, n - side, side
      acc = 0
      do i = b, b + side - 8, 8
        r(i+1:i+8) = r(i+1:i+8) - alpha*ap(i+1:i+8)
        acc = acc + r(i+1:i+8)**2
      end do
      rrnew = rrnew + sum(acc)
    end do
    beta = rrnew/rr
    !$omp do simd schedule(static)
    do i = 1, n
      x(i) = x(i) + alpha*p(i)
      p(i) = r(i) + beta*p(i)
    end do
    !$omp end do simd nowait
    !$omp end parallel
    rr = rrnew
  end do

  print '(3es20.11)', sum(x), sum(x*x), x(n/3)
end program porenet
