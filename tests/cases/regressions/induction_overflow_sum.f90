program p
integer a(20),i
integer*8 s
s=0
k=0
do i=1,50000
k=k+i
s=s+k
end do
print *,s
end
